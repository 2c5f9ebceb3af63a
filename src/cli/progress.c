// The progress line, such as "ovannotate: reading the sources, 12 of 40", redrawn in place.
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_MILLISECONDS = 500, REDRAW_MILLISECONDS = 100 };

static long long next_redraw;
static bool drawn;

static long long milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void draw(const char *activity, size_t done, size_t total)
{
    if (milliseconds() < next_redraw)
        return;
    fprintf(stderr, "\r\033[Kovannotate: %s, %zu of %zu", activity, done, total);
    next_redraw = milliseconds() + REDRAW_MILLISECONDS;
    drawn = true;
}

void progress_start(Context *context)
{
    if (isatty(STDERR_FILENO) && !same_string(getenv("TERM"), "dumb"))
        context->progress = draw;
    next_redraw = milliseconds() + QUIET_MILLISECONDS;
}

void progress_stop(void)
{
    if (drawn)
        fputs("\r\033[K", stderr);
    drawn = false;
}
