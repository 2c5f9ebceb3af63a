! Explicit heat conduction on a plate whose conductivity varies.
module conduction
  implicit none
  private
  public :: diffuse, total_heat

contains

  subroutine diffuse(n, dt, kappa, t, t_new)
    integer, intent(in) :: n
    real(8), intent(in) :: dt, kappa(0:n+1, 0:n+1)
    real(8), intent(inout) :: t(0:n+1, 0:n+1)
    real(8), intent(out) :: t_new(n, n)
    real(8) :: inflow
    integer :: i, j

    !$omp parallel do private(i, inflow) &
    !$omp             schedule(static)
    do j = 1, n
      do i = 1, n
        inflow = face(kappa(i, j), kappa(i-1, j)) * (t(i-1, j) - t(i, j)) &
               + face(kappa(i, j), kappa(i+1, j)) * (t(i+1, j) - t(i, j)) &
               + face(kappa(i, j), kappa(i, j-1)) * (t(i, j-1) - t(i, j)) &
               + face(kappa(i, j), kappa(i, j+1)) * (t(i, j+1) - t(i, j))
        t_new(i, j) = t(i, j) + dt * inflow
      end do
    end do
    !$omp end parallel do

    !$omp parallel workshare
    t(1:n, 1:n) = t_new
    !$omp end parallel workshare

  contains

    ! The harmonic mean keeps the flux continuous across a face.
    pure real(8) function face(a, b)
      real(8), intent(in) :: a, b
      face = 2 * a * b / (a + b)
    end function face

  end subroutine diffuse

  function total_heat(n, t) result(heat)
    integer, intent(in) :: n
    real(8), intent(in) :: t(0:n+1, 0:n+1)
    real(8) :: heat
    integer :: i, j

    heat = 0
    !$omp parallel private(i)
    !$omp do reduction(+:heat)
    rows: do j = 1, n
      do i = 1, n
        heat = heat + t(i, j)
      end do
    end do rows
    !$omp end do
    !$omp end parallel
  end function total_heat

end module conduction
