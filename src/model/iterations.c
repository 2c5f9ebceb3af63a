#include "ovannotate/model/iterations.h"

Strings assumption_names(Arena *arena, Assumptions assumptions)
{
    Strings names = {0};
    if (assumptions & ASSUME_NO_OVERLAP)
        ARRAY_PUSH(arena, &names, "no-overlap");
    if (assumptions & ASSUME_ROUNDING)
        ARRAY_PUSH(arena, &names, "rounding");
    return names;
}

const char *iteration_verdict_name(IterationVerdict verdict)
{
    return (const char *[]){"unknown", "independent", "dependent"}[verdict];
}
