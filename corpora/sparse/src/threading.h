/* Threads are optional: build with -fopenmp -DUSE_OPENMP to get them. */
#ifndef THREADING_H
#define THREADING_H

/* Every loop over rows uses one schedule, so a thread keeps to the pages it touched first. */
#define ROW_SCHEDULE schedule(static)

#endif
