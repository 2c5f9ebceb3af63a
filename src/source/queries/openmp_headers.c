// Which `for` headers every compiler takes under an OpenMP directive. They differ, and go by the
// spelling, which a loop's syntax no longer shows:
//
//     for (register int i = 0; ...)    g++ rejects it
//     for (int i{0}; ...)              g++
//     for (k = k + 1; ...)             all
//     for (...; (long)i < n; ...)      clang
//     for (...; (i < n); ...)          gcc
#include "ovannotate/source/queries/loops.h"

#include "ovannotate/base/words.h"

static bool sets_plainly(const SourceFile *file, Tokens start, const Token *counter)
{
    const Token *equals = tokens_find_code(file, start, "=");
    if (!equals || equals == start.first || !token_same(file, equals - 1, counter))
        return false;
    for (const Token *token = equals + 1; token < start.end; token++)
        if (token_same(file, token, counter) && !token_in(file, token - 1, ". -> ::"))
            return false;
    return !token_in(file, start.first, "(") && !token_in(file, equals + 1, "{");
}

static bool compares_plainly(const SourceFile *file, Tokens test, const Token *counter)
{
    static const char comparisons[] = "< <= > >= !=";
    return test.end - test.first >= 3 &&
           ((token_same(file, test.first, counter) &&
             token_in(file, test.first + 1, comparisons)) ||
            (token_same(file, test.end - 1, counter) && token_in(file, test.end - 2, comparisons)));
}

HeaderFault loop_header_fault(const Construct *loop)
{
    const SourceFile *file = loop->file;
    Tokens header = tokens_of(file, loop->header);
    if (source_is_fortran(file) || header.first == header.end ||
        !token_in(file, header.first, "for"))
        return HEADER_ACCEPTED;
    const Token *counter = loop_counter(loop), *first = tokens_find_code(file, header, ";");
    const Token *second = first ? tokens_find_code(file, (Tokens){first + 1, header.end}, ";") : 0;
    if (!counter || !second)
        return HEADER_ACCEPTED;
    Tokens start = {header.first + 2, first}, test = {first + 1, second};
    while (test.first < test.end && !token_is_code(test.first))
        test.first++;
    while (test.first < test.end && !token_is_code(test.end - 1))
        test.end--;
    if (!sets_plainly(file, start, counter) || !compares_plainly(file, test, counter) ||
        token_in(file, second + 1, "("))
        return HEADER_NOT_PLAIN;
    // C has no trouble with the word, but a header may be compiled as either language.
    return tokens_find_code(file, start, "register") && !ends_with(file->location, ".c")
               ? HEADER_HAS_REGISTER
               : HEADER_ACCEPTED;
}
