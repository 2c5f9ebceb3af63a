// Outlines as text, so that a test shows the whole of what it expects.
#pragma once

#include "ovannotate/source/outline.h"
#include "support.h"

// Outlines a file of the test's folder, and checks the rules that every outline keeps.
SourceFile *outlined(const char *path);
// Writes the file first.
SourceFile *outlined_text(const char *path, const char *text);
// A line for each construct, indented by its depth: "3-9 for", "1-12 sim::scale".
const char *sketch(const SourceFile *file);
const Construct *construct_number(const SourceFile *file, size_t index);
// The names, with their qualifiers, between spaces.
const char *calls_of(const Construct *function);

#define assert_outline(path, text, expected) \
    assert_string_equal(sketch(outlined_text(path, text)), expected)
