// Replacing a folder of our own making in one step.
#pragma once

#include "ovannotate/base/context.h"
#include "ovannotate/base/files.h"

typedef struct {
    const char *path; // relative to the folder
    Bytes content;
} FolderFile;
typedef ARRAY(FolderFile) FolderFiles;

// Afterwards the folder holds these files, and whatever the user had put or changed in it. On
// failure it is as it was. It must be missing, empty, or made by this function. Those of
// `inputs` that lie in it count as the user's.
bool folder_replace(Context *context, const char *folder, const FolderFiles *files,
                    const Strings *inputs);
