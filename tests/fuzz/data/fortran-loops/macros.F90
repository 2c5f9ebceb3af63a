#ifndef WIDE
#define NUMBER real(8)
#elif WIDE > 1
#define NUMBER real
#else
#undef NUMBER
#endif
#define AT(i, j) (i) + 1, j ! both
#define TWICE(x) 2 * (x) ## \
  + STEP
#define STEP 1
#define SAY print *, "a, b"
subroutine kernel(n, a)
  use mesh
  integer n, i, j
  NUMBER a(n, n)
  do j = first(1), last
    do i = 1, TWICE(TWICE(n))
      a(AT(i, j)) = dt * TWICE(a(AT(i - STEP, j)))
      if (n > STEP .and. i == 2) SAY
    end do
  end do
end
