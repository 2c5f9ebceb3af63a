program heat
  use conduction
  implicit none
  integer, parameter :: n = 128
  real(8), allocatable :: t(:, :), kappa(:, :), t_new(:, :)
  integer :: step

  allocate(t(0:n+1, 0:n+1), kappa(0:n+1, 0:n+1), t_new(n, n))
  call plate(n, t, kappa)
  do step = 1, 100
    call edges(n, t)
    call diffuse(n, 0.2d0, kappa, t, t_new)
    if (mod(step, 20) == 0) print '(i4, es16.8)', step, total_heat(n, t)
  end do
end program heat
