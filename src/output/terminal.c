// The ranked list for people.
#include "writers.h"

bool write_terminal(const Output *output, Text *text)
{
    Arena *arena = output->context->arena;
    Findings findings = findings_list(arena, output->hotspots);
    ARRAY_EACH (finding, &findings) {
        const SourceFile *file = finding->site->file;
        Position start = finding->range.start;
        if (finding->kind != FINDING_HOTSPOT) {
            text_addf(text, "    line %u: %s\n", start.line, finding->message);
            continue;
        }
        Bytes line = source_line(file, start.line);
        text_addf(text, "%s%s%s\n    %s:%u: %s\n", output->color ? "\033[1m" : "", finding->message,
                  output->color ? "\033[m" : "", printable(arena, file->location), start.line,
                  one_line(arena, line.bytes, line.length, 100));
    }
    Strings unplaced = unplaced_lines(arena, output->hotspots);
    ARRAY_EACH (line, &unplaced)
        text_addf(text, "not placed: %s\n", *line);
    return true;
}
