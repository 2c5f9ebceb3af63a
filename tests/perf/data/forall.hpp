// A small library in the manner of RAJA, with lambdas and functors of its own.
#pragma once

template <typename Body> struct Wrapper {
    Body &body;
    void operator()(long i) const
    {
        body(i);
    }
};

template <typename Work> inline void region(Work &&work)
{
#pragma omp parallel
    work();
}

template <typename Body> inline void forall(long count, Body &&body)
{
    region([&]() {
        Wrapper<Body> wrapper{body};
#pragma omp for nowait
        for (long i = 0; i < count; i++)
            wrapper(i);
    });
}

template <typename Body> inline void each(long count, Body body)
{
    for (long i = 0; i < count; i++)
        body(i);
}

template <typename Number> struct View {
    Number *data;
    Number &operator()(long i) const
    {
        return data[i & 1023];
    }
};
