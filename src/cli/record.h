// `ovannotate record`: runs a command under Linux perf.
#pragma once

#include "ovannotate/base/context.h"

typedef struct {
    Strings command;
    const char *output; // the recording, or under MPI the folder of all ranks; NULL for the default
    const char *frequency; // samples a second
    const char *event;
    bool call_chains;
    Strings others; // the arguments that are not record's own, and so the analysis's
} RecordOptions;

// `arguments` are those after the word "record".
bool record_parse(Context *context, const Strings *arguments, RecordOptions *options);

typedef struct {
    const char *path;   // of this process's recording
    const char *folder; // of all ranks' under MPI, else NULL
    long rank;          // 0 without MPI
    int status;         // the command's, as waitpid() gives it
} Recorded;

// False, with an error, when the command was not run.
bool record_command(Context *context, const RecordOptions *options, Recorded *recorded);
// Ends this process by the signal that ended the command, if one did. Else returns its exit status.
int record_pass_status(const Recorded *recorded);
// Keeps copies of a new recording's sources: see samples_keep_sources(). It reports nothing, since
// the analysis tells what is wrong with a recording.
void record_keep_sources(const char *path);
