// Splits the arguments of `ovannotate record` into its own, the analysis's, and the command.
#include "record.h"

#include "ovannotate/base/text.h"

#include <stdlib.h>
#include <string.h>

// Takes "-o FILE", "-oFILE", "--output FILE" or "--output=FILE", and moves `*at` to its last word.
// Returns whether the word was that flag, also when its value is missing and the context has
// failed.
static bool take_value(Context *context, const Strings *words, size_t *at, const char *brief,
                       const char *whole, const char **value)
{
    const char *word = words->items[*at];
    if (same_string(word, brief) || same_string(word, whole)) {
        if (*at + 1 == words->count || same_string(words->items[*at + 1], "--"))
            context_fail(context, NULL, 0, "%s needs a value", word);
        else
            *value = words->items[++*at];
    } else if (starts_with(word, whole) && word[strlen(whole)] == '=') {
        *value = word + strlen(whole) + 1;
    } else if (starts_with(word, brief)) {
        *value = word + strlen(brief);
    } else {
        return false;
    }
    return true;
}

static bool check_values(Context *context, const RecordOptions *options)
{
    char *end;
    if (options->frequency && (strtol(options->frequency, &end, 10) < 1 || *end))
        return context_fail(context, NULL, 0, "-F takes a whole number from 1 up, not '%s'",
                            options->frequency);
    if (options->output && (!*options->output || same_string(options->output, "-")))
        return context_fail(context, NULL, 0, "-o takes the name of a file");
    return !context->error.cause;
}

bool record_parse(Context *context, const Strings *arguments, RecordOptions *options)
{
    *options = (RecordOptions){0};
    size_t at = 0;
    for (; at < arguments->count && !same_string(arguments->items[at], "--"); at++) {
        const char *word = arguments->items[at];
        if (same_string(word, "-g") || same_string(word, "--call-chains"))
            options->call_chains = true;
        else if (!take_value(context, arguments, &at, "-o", "--output", &options->output) &&
                 !take_value(context, arguments, &at, "-F", "--frequency", &options->frequency) &&
                 !take_value(context, arguments, &at, "-e", "--event", &options->event))
            ARRAY_PUSH(context->arena, &options->others, word);
    }
    while (++at < arguments->count)
        ARRAY_PUSH(context->arena, &options->command, arguments->items[at]);
    return check_values(context, options);
}
