      SUBROUTINE OLD(V, N, *)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z), INTEGER*8 (K)
      INCLUDE 'a.F'
      PARAMETER (NX = 8)
      COMMON /FLD/ U(NX,NX), LAST // W
      DIMENSION V(NX,*), P(2), Q(2)
      EQUIVALENCE (P(2), Q(1))
      POINTER (ADDR, Z(9))
      SAVE
      DATA E, F /2*0.D0/
C$OMP THREADPRIVATE(/FLD/)
      SQ(X) = X*X
      DO 10 J = N, 1, -1
      DO 10 I = 1, NX
      IF (I.EQ.1.OR.V(I,J).LT.1.D-3) GO TO 10
      IF (E) 20, 30, 30
   20 GO TO (30, 10), LAST
   30 E = DMAX1(E,
     &    SQ(U(I,J)) + HALF(Q(1)))
      CALL OLD(V(1,J), N, *10)
   10 CONTINUE
      END
      REAL*8 FUNCTION HALF(X)
      HALF = X / 2
      RETURN
      END
