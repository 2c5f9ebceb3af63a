module mesh
  use iso_fortran_env, only: dp => real64
  implicit none
  integer, parameter :: w = selected_int_kind(9), nx = 2**3
  type, public :: base
    real(dp), pointer, contiguous :: p(:, :) => null()
  contains
    procedure :: norm => norm_of
  end type
  type, extends(base) :: grid
    real(kind=dp), allocatable :: u(:)
    character(len=8) :: name
    type(grid), pointer :: next
  end type
  interface twice
    module procedure twice_real
  end interface
contains
  elemental real(dp) function twice_real(x) result(y)
    real(dp), value :: x
    y = 2 * x**3.0_dp
  end function
  function norm_of(self)
    class(base) :: self
    complex(dp) :: norm_of
    norm_of = cmplx(sum(self%p, mask=self%p > 0), 0, dp) + (1, 2)
  end function
end module
subroutine step(g, a, n)
  use mesh
  type(grid), target :: g(2)
  real(dp) :: a(0:n, nx), t
  real(dp), pointer :: q(:)
  q => g(1)%u(2:)
  rows: do j = 1, size(a, 2), 2
    associate (c => a(:, j), k => n + 1)
      where (c > 0); c = twice(c); elsewhere (c < -1); c = 0; end where
      c(1:n:2) = q(k:) + cshift(q, 1) + [1, 2]
    end associate
    forall (i = 1:n, a(i, 1) /= 0) a(i, j) = maxval(transpose(a)) + g(i)%norm()
    do concurrent (integer :: i = 1:n, k = 1:2) local(t)
      t = merge(a(i, k), 1d0, .not. mod(i, 2) == 0)
    end do
    select case (g(1)%name(1:2))
    case ('a':'b'); cycle rows
    case default
      block
        real :: own(n)
        call other(a(j, :), own, t)
      end block
    end select
#ifdef TRACE
    do while (any(q > 0)); read (*, *, end=9) n; end do
#endif
    if (n > 1) then; exit; else if (n < 0) then; stop; else; return; end if
  end do rows
9 continue
end
