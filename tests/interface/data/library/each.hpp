template <class Body> void each(int n, Body body)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        body(i);
}
