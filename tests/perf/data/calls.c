// Spends its time in libm, from two loops of a function that one line calls.
#include <math.h>

__attribute__((noinline)) static double work(double x)
{
    for (int i = 0; i < 6000000; i++) // the longer loop
        x = exp(-x);
    for (int i = 0; i < 2000000; i++) // the shorter loop
        x = exp(-2 * x);
    return x;
}

int main(int count, char **words)
{
    return work(count) < **words - 1000; // the call
}
