// What the files of this folder share.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/json.h"
#include "ovannotate/output.h"

bool write_quickfix(const Output *output, Text *text);
bool write_json(const Output *output, Text *text);

// What write_json prints, with its members frozen. Without `stored`, it leaves out what is only
// for later runs and editors: the sites' rows, `hidden` and `findings`.
json_object *json_document(const Output *output, bool stored);
// By site id, 16 hex digits for each shown site. They differ from each other, and rest on the
// source's text, not on times, ranks or line numbers.
const char **site_fingerprints(const Output *output);
// A fingerprint of the identity, and of how often it was taken before.
const char *fingerprint_take(Arena *arena, Table *taken, const char *identity);
// "warning" or "note".
const char *finding_severity(const Finding *finding);

// The string, safe to print: valid UTF-8 on one line, without control characters.
const char *printable(Arena *arena, const char *string);
// site_title, printable and with a long C++ name cut short.
const char *site_name(Arena *arena, const Site *site);
// "#1, #4, #5 and 12 more", or NULL when none of the finding's sites is shown.
const char *finding_ranks(Arena *arena, const Hint *finding);
// "could save 1.49 s", or NULL.
const char *gain_text(Arena *arena, const Hint *hint);
// True of a row that is shown, and is the application's rather than a library's.
bool unplaced_needs_attention(const Unplaced *unplaced);
// Whether all of a loop's time is its parent's, as far as people would care.
bool site_repeats_parent(const Site *site);

// FNV-1a. Fingerprints and the output folder's marker hold it, so it can never change.
uint64_t checksum(Bytes content);
