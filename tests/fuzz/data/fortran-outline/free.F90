module m
  type t
    real, dimension(3) :: v
  end type
  interface g
    module procedure f
  end interface
contains
  pure real(8) function f(u, n) result(r)
    use other
    real u(n)
    !$omp parallel
    !$omp do collapse(2) &
    !$omp& private(i)
#ifdef A
    rows: do i = 1, n
#else
    rows: do while (i < n)
#endif
      where (u > 0) u = 1.e-3; call x%y('a&
        &b')
    end do rows
    !$omp end do nowait
    !$omp atomic
    r = sum(u(1:n)) .and. x%v
    !$omp end parallel
    forall (i = 1:n)
    end forall
  end function
end
