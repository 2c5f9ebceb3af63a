// A small profiled project for the tests of the server and the editors. Its timings are made up.
#pragma once

#define PROJECT "étude 1"
#define RELAX "src\t2/relax é.c"
#define TOTAL "src\t2/total.c"

// #1 is the region in relax (line 4, with its loop on line 5), #2 the region in total (line 4 of
// TOTAL), #3 the function scale (line 9, with its loop on line 11).
extern const char relax_source[], first_report[];
// Here total is #1, and nothing else takes time.
extern const char second_report[];

// Writes the sources, and first_report as "first report.txt", and enters the folder.
void project_enter(void);
// A report of one run with these rows.
const char *report_of(const char *rows);
// An experiment folder in which total takes that long.
void write_experiment(const char *folder, const char *seconds);
