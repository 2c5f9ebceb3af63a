// What the files of this folder share.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/base/table.h"
#include "ovannotate/output/output.h"

bool write_quickfix(const Output *output, Text *text);
bool write_json(const Output *output, Text *text);
bool write_markdown(const Output *output, Text *text);
bool write_sarif(const Output *output, Text *text);
bool write_github(const Output *output, Text *text);
bool write_gitlab(const Output *output, Text *text);
bool write_rdjson(const Output *output, Text *text);

// What write_json prints, with its members frozen. Without `stored`, it leaves out what is only
// for later runs and editors: the sites' rows, `hidden` and `findings`.
json_object *json_document(const Output *output, bool stored);
// The copy of the file that these shown sites are in. They are in rank order.
Bytes annotate_file(Arena *arena, const Hotspots *hotspots, const Sites *sites);

// fingerprints.c

// FNV-1a. Fingerprints and the output folder's marker hold it, so it can never change.
uint64_t checksum(Bytes content);
// A fingerprint of the identity, and of how often it was taken before.
const char *fingerprint_take(Arena *arena, Table *taken, const char *identity);
// By site id, 16 hex digits for each shown site. They differ from each other, and rest on the
// source's text, not on times, ranks or line numbers.
const char **site_fingerprints(const Output *output);
// revision_repository_path, asked once for each file.
const char *repository_path(Context *context, Table *known, const SourceFile *file);

// findings.c

// Like findings_list, for a reader who may see any one entry alone: each has its advice and says
// how hot its site is. The messages leave out the rule, which such readers show themselves.
Findings findings_standalone(Arena *arena, const Hotspots *hotspots);
// Where its construct starts, also after --diff has moved its header to a changed line.
Position site_start(const Site *site);
// "warning" or "note".
const char *finding_severity(const Finding *finding);
// True of the loop of a `parallel for`, and of a loop that stands in for its region.
bool loop_is_its_parent(const Site *loop);
// False of a shown loop whose figures would only repeat its parent's. Its hints still count.
bool site_is_listed(const Site *site);
// "as in #1" if the hint's advice is already in `said`, where it otherwise goes; else NULL.
// `site` is NULL for the whole run.
const char *advice_reference(Arena *arena, Table *said, const Site *site, const Hint *hint);
// The evidence, and the advice or that reference to it.
const char *hint_text(Arena *arena, Table *said, const Site *site, const Hint *hint);
// site_caveat, or a reference to the hotspot for which the same is already in `said`.
const char *caveat_to_say(Arena *arena, Table *said, const Site *site);
// The first of a whole-run finding's sites that is shown, or NULL.
const Site *finding_site(const Hint *finding);

typedef struct {
    const Hint *hint;
    const Site *site; // NULL for the whole run
} Gain;
typedef ARRAY(Gain) Gains;
// The few largest gains among what is shown, largest first.
Gains largest_gains(Arena *arena, const Hotspots *hotspots);

// words.c. All of these are printable.

// The string, safe to print: valid UTF-8 on one line, without control characters.
const char *printable(Arena *arena, const char *string);
// The same, with a long C++ name cut short.
const char *short_name(Arena *arena, const char *name);
// site_title, cut short.
const char *site_name(Arena *arena, const Site *site);
// Site.instance, cut short, or NULL.
const char *site_instance(Arena *arena, const Site *site);
// "7.74 s", "~7.74 s" for an estimate, or "-" for NAN.
const char *time_text(Arena *arena, double seconds, bool estimated);
const char *percent_text(Arena *arena, double percent);
// "7.74 s, 32.7%", without the one that is NAN.
const char *time_and_percent(Arena *arena, double seconds, bool estimated, double percent);
// As time_text, or the coverage where the report has no times.
const char *site_run_time(Arena *arena, const Hotspots *hotspots, const Site *site, size_t run);
// "135.6, 68.20, 35.10 s on 2, 4, 8 threads".
const char *site_series_text(Arena *arena, const Hotspots *hotspots, const Site *site);
// "#1, #4, #5 and 12 more", or NULL when none of the finding's sites is shown.
const char *finding_ranks(Arena *arena, const Hint *finding);
// "could save 1.49 s", or NULL.
const char *gain_text(Arena *arena, const Hint *hint);
// "; could save 1.49 s (see #1, #4)", as far as the hint has either.
const char *hint_aside(Arena *arena, const Hint *hint);
void add_candidates(Text *text, const Strings *candidates);

// totals.c

// Of a scalability series, lines of text name only the ends.
bool run_is_named(const Profile *profile, size_t run);
// "the run takes 19.10 s on 192 threads", or the same for each named run.
const char *profile_text(Arena *arena, const Hotspots *hotspots);
// Why the list is empty, or NULL when it is not.
const char *nothing_shown_text(const Output *output);

// wrap.c, for printable text

size_t display_width(const char *text);
const char *cut_to_width(Arena *arena, const char *text, size_t width);
Strings wrap_words(Arena *arena, const char *text, size_t width);
