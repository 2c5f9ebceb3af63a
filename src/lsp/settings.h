// What to load: the command line, with the client's settings over it.
#pragma once

#include "rpc.h"

#include "ovannotate/driver/options.h"

typedef struct {
    Strings arguments;   // the command line
    Strings folders;     // the workspace's, absolute; never empty once it is entered
    bool in_workspace;   // the first of them is the current folder
    json_object *client; // the client's `ovannotate` settings, or NULL
} Settings;

// Takes the folders from the parameters of `initialize`, and moves to the first, unless the command
// line's paths are meant from where the server was started.
void settings_enter_workspace(Arena *arena, Settings *settings, json_object *params);
// Our part of what a client sent, with or without an `ovannotate` section around it, or NULL.
json_object *settings_section(json_object *sent);
// False when the section is NULL or changes nothing.
bool settings_update(Settings *settings, json_object *section);
// With no report named, the options get the newest experiment, if there is one. False on failure.
bool settings_options(Context *context, const Settings *settings, Options *options);
// The workspace's newest experiment, or NULL.
const char *settings_newest(Arena *arena, const Settings *settings);
// For messages: from the workspace's folder that holds the path, or else its last two parts.
const char *settings_short_path(Arena *arena, const Settings *settings, const char *path);
