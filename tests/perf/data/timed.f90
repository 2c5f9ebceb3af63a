! As timed.c.
module timed
  use, intrinsic :: iso_c_binding
  implicit none
  real(8) :: spent(0:5) = 0, a(2048) = 1, b(2048) = 2
  interface
    integer(c_int) function clock_gettime(clock, time) bind(c)
      import
      integer(c_int), value :: clock
      integer(c_long) :: time(2)
    end function
  end interface
contains
  real(8) function now()
    integer(c_int), parameter :: thread_clock = 3
    integer(c_long) :: time(2)
    if (clock_gettime(thread_clock, time) /= 0) stop 1
    now = time(1) + 1d-9 * time(2)
  end function

  subroutine add(site, start)
    integer, intent(in) :: site
    real(8), intent(in) :: start
    real(8) :: seconds
    seconds = now() - start
    !$omp atomic
    spent(site) = spent(site) + seconds
  end subroutine

  subroutine serial(x) ! site 0
    real(8), intent(inout) :: x
    real(8) :: whole, start
    integer :: i, pass
    whole = now()
    start = now()
    do i = 1, 12000000 ! site 1
      x = 0.5d0 * x + 1 / (x + 2)
    end do
    b(1) = x
    call add(1, start)
    start = now()
    do pass = 1, 100000 ! site 2
      a = 0.5d0 * a + b
    end do
    call add(2, start)
    call add(0, whole)
  end subroutine

  subroutine parallel(x, total)
    real(8), intent(in) :: x
    real(8), intent(out) :: total
    real(8) :: whole, start
    integer :: i
    total = 0
    !$omp parallel private(whole, start) reduction(+:total) ! site 3
    whole = now()
    start = now()
    !$omp do
    do i = 1, 60000000 ! site 4
      total = total + x / i
    end do
    !$omp end do nowait
    call add(4, start)
    start = now()
    do i = 1, 8000000 ! site 5
      total = total / 3 + x
    end do
    call add(5, start)
    call add(3, whole)
    !$omp end parallel
  end subroutine
end module

program main
  use timed
  implicit none
  real(8) :: x, total
  integer :: site
  x = command_argument_count()
  call serial(x)
  call parallel(x, total)
  do site = 0, 5
    print '(i0, 1x, f12.6)', site, spent(site)
  end do
  if (total + a(2) < 0) stop 1
end program
