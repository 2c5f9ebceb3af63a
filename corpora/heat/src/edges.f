C     INSULATED EDGES: THE HALO REPEATS THE CELLS BESIDE IT.
      SUBROUTINE EDGES(N, T)
      INTEGER N, K
      DOUBLE PRECISION T(0:N+1, 0:N+1)
C$OMP PARALLEL DO
C$OMP&  SHARED(N, T)
      DO 10 K = 1, N
         T(0, K) = T(1, K)
         T(N+1, K) = T(N, K)
         T(K, 0) = T(K, 1)
         T(K, N+1) = T(K, N)
   10 CONTINUE
      END

C     A HOT SPOT IN THE MIDDLE OF A PLATE OF TWO METALS.
      SUBROUTINE PLATE(N, T, COND)
      INTEGER N, I, J
      DOUBLE PRECISION T(0:N+1, 0:N+1), COND(0:N+1, 0:N+1)
      DO 30 J = 0, N + 1
         DO 20 I = 0, N + 1
            T(I, J) = 300 * EXP(-DBLE((2*I - N)**2
     &                              + (2*J - N)**2) / (8 * N))
            COND(I, J) = 1
            IF (2 * I .GT. N) COND(I, J) = 0.25D0
   20    CONTINUE
   30 CONTINUE
      END
