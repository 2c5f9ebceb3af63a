      PROGRAM P
C     NOTE
      COMMON /B/ A(9), K
C$OMP PARALLEL DO
C$OMP& PRIVATE(I)
      DO 10 J = 1, N
	DO 10, I = 1,
	1 N
   10 A(I) = 0                                                          P0000010
   20 IF (K .GT. 1) GO TO 20
C$    CALL F
      END
