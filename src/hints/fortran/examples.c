// What --explain shows of the rules, in Fortran.
#include "rules.h"

static const FortranExample EXAMPLES[] = {
    {"imbalance",
     .before = "!$omp parallel do\n"
               "do i = 1, n\n"
               "  do j = 1, i - 1\n"
               "    f(i) = f(i) + force(i, j)\n"
               "  end do\n"
               "end do\n",
     .after = "!$omp parallel do schedule(dynamic, 16)\n"
              "do i = 1, n\n"
              "  do j = 1, i - 1\n"
              "    f(i) = f(i) + force(i, j)\n"
              "  end do\n"
              "end do\n"},
    {"serial",
     .before = "do i = 1, rows\n"
               "  call assemble_row(matrix, i)\n"
               "end do\n",
     .after = "!$omp parallel do\n"
              "do i = 1, rows\n"
              "  call assemble_row(matrix, i)\n"
              "end do\n"},
    {"runtime-wait",
     .before = "do j = 1, n\n"
               "  !$omp parallel do\n"
               "  do i = 1, n\n"
               "    c(i, j) = a(i) * b(j)\n"
               "  end do\n"
               "end do\n",
     .after = "!$omp parallel do\n"
              "do j = 1, n\n"
              "  do i = 1, n\n"
              "    c(i, j) = a(i) * b(j)\n"
              "  end do\n"
              "end do\n"},
    {"library-call", .before = "f = m / d2**1.5\n", .after = "f = m / (d2 * sqrt(d2))\n"},
    {"scaling",
     .before = "!$omp parallel do\n"
               "do i = 1, n\n"
               "  r(i) = b(i) - y(i)\n"
               "end do\n"
               "!$omp parallel do reduction(+ : norm)\n"
               "do i = 1, n\n"
               "  norm = norm + r(i)**2\n"
               "end do\n",
     .after = "!$omp parallel do reduction(+ : norm)\n"
              "do i = 1, n\n"
              "  r(i) = b(i) - y(i)\n"
              "  norm = norm + r(i)**2\n"
              "end do\n"},
    {"vector-ratio",
     .before = "do j = 1, n  ! 6% vectorized\n"
               "  force = force + body(j)%mass / (body(j)%x - x)**2\n"
               "end do\n",
     .after = "!$omp simd reduction(+ : force)\n"
              "do j = 1, n  ! one array for each component\n"
              "  force = force + mass(j) / (position(j) - x)**2\n"
              "end do\n"},
    {"vector-remark",
     .before = "do i = 1, n  ! possible dependence\n"
               "  y(to(i)) = y(to(i)) + x(i)\n"
               "end do\n",
     .after = "!$omp simd  ! no index occurs twice\n"
              "do i = 1, n\n"
              "  y(to(i)) = y(to(i)) + x(i)\n"
              "end do\n"},
    {"vector-directive",
     .before = "do i = 1, n\n"
               "  total = total + x(i) * y(i)\n"
               "end do\n",
     .after = "!$omp simd reduction(+ : total)\n"
              "do i = 1, n\n"
              "  total = total + x(i) * y(i)\n"
              "end do\n"},
    {"vector-call",
     .before = "do i = 1, n\n"
               "  y(i) = x(i)**3.0\n"
               "end do\n",
     .after = "do i = 1, n\n"
              "  y(i) = x(i)**3\n"
              "end do\n"},
    {"vector-exit",
     .before = "do i = 1, n\n"
               "  if (volume(i) <= 0) stop 1\n"
               "  density(i) = mass(i) / volume(i)\n"
               "end do\n",
     .after = "bad = 0\n"
              "do i = 1, n\n"
              "  if (volume(i) <= 0) bad = bad + 1\n"
              "  density(i) = mass(i) / volume(i)\n"
              "end do\n"
              "if (bad > 0) stop 1\n"},
    {"vector-dependence",
     .before = "do j = 1, m\n"
               "  do i = 2, n\n"
               "    u(i, j) = u(i, j) - l(i, j) * u(i - 1, j)\n"
               "  end do\n"
               "end do\n",
     .after = "do j = 1, m, 4  ! four columns side by side\n"
              "  last = u(1, j:j+3)  ! a local array of four, which stays in a register\n"
              "  do i = 2, n\n"
              "    last = u(i, j:j+3) - l(i, j:j+3) * last\n"
              "    u(i, j:j+3) = last\n"
              "  end do\n"
              "end do\n"},
    {"vector-gather",
     .before = "do k = row(i), row(i + 1) - 1\n"
               "  s = s + val(k) * x(col(k))\n"
               "end do\n",
     .after = "do k = row(i), row(i + 1) - 1  ! one index for four values\n"
              "  s = s + sum(val(:, k) * x(col(k):col(k) + 3))\n"
              "end do\n"},
    {"vector-stride",
     .before = "do i = 1, n\n"
               "  do j = 1, m\n"
               "    a(i, j) = a(i, j) + b(i, j)\n"
               "  end do\n"
               "end do\n",
     .after = "do j = 1, m\n"
              "  do i = 1, n\n"
              "    a(i, j) = a(i, j) + b(i, j)\n"
              "  end do\n"
              "end do\n"},
    {"vector-branch",
     .before = "donor = merge(i - 1, i, flux(i) > 0)\n"
               "mass(i) = flux(i) * density(donor)\n",
     .after = "left = density(i - 1)\n"
              "right = density(i)\n"
              "mass(i) = flux(i) * merge(left, right, flux(i) > 0)\n"},
    {"vector-reduction", .before = "dot = sum(x * y)\n",
     .after = "dot = 0\n"
              "!$omp simd reduction(+ : dot)\n"
              "do i = 1, n\n"
              "  dot = dot + x(i) * y(i)\n"
              "end do\n"},
    {"vector-divide",
     .before = "do i = 1, n\n"
               "  g(i) = (u(i + 1) - u(i)) / dx\n"
               "end do\n",
     .after = "per_dx = 1 / dx\n"
              "do i = 1, n\n"
              "  g(i) = (u(i + 1) - u(i)) * per_dx\n"
              "end do\n"},
    {"copy",
     .before = "call step(next, u)\n"
               "u = next\n",
     .after = "call step(next, u)\n"
              "call move_alloc(u, old)\n"
              "call move_alloc(next, u)\n"
              "call move_alloc(old, next)\n"},
    {"fusion",
     .before = "do i = 1, n\n"
               "  r(i) = r(i) - alpha * q(i)\n"
               "end do\n"
               "do i = 1, n\n"
               "  z(i) = d(i) * r(i)\n"
               "end do\n",
     .after = "do i = 1, n\n"
              "  r(i) = r(i) - alpha * q(i)\n"
              "  z(i) = d(i) * r(i)\n"
              "end do\n"},
    {"synchronization",
     .before = "!$omp parallel do\n"
               "do i = 1, n\n"
               "  !$omp atomic\n"
               "  total(bin(i)) = total(bin(i)) + x(i)\n"
               "end do\n",
     .after = "!$omp parallel do reduction(+ : total)\n"
              "do i = 1, n\n"
              "  total(bin(i)) = total(bin(i)) + x(i)\n"
              "end do\n"},
    {"memory-bound",
     .before = "real(real64) :: x(n), y(n)\n"
               "y = y + a * x\n",
     .after = "real(real32) :: x(n), y(n)  ! half the bytes, where the precision allows\n"
              "y = y + a * x\n"},
    {"vector-nest",
     .before = "do z = 1, zones\n"
               "  s = 0\n"
               "  do m = first(z), first(z + 1) - 1\n"
               "    s = s + sigma(m) * share(m)\n"
               "  end do\n"
               "  out(z) = out(z) + s * phi(z)\n"
               "end do\n",
     .after = "call mix_materials(s, first, sigma, share)  ! once, not for each moment\n"
              "out = out + s * phi\n"},
};

const FortranExample *rule_fortran_example(const Rule *rule)
{
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++)
        if (same_string(EXAMPLES[i].rule, rule->name))
            return &EXAMPLES[i];
    return NULL;
}
