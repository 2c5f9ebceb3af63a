// Follows a construct between two texts of one file, such as the profiled text and an editor's. It
// uses the same search as --profiled-at, without git.
#pragma once

#include "ovannotate/base/files.h"

typedef struct TextPair TextPair;

// Copies nothing, and outlines the texts only when first asked. `path` tells their language.
TextPair *text_pair_create(Arena *arena, const char *path, Bytes before, Bytes after);

// The offset of a construct's header in each text.
typedef struct {
    size_t before, after;
} Move;
// Follows the first construct whose header starts from offset `start` up to `end` of the earlier
// text. False when there is none, or it is gone.
bool text_pair_follow(TextPair *pair, size_t start, size_t end, Move *move);
