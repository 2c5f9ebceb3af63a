// Reduces a construct to sorted hashes, which can be compared in linear time. The code is taken as
// pairs of adjacent tokens, so that order counts and layout does not:
//
//     s += a[i]    gives    (s) (s +=) (+= a) (a [) ([ i) (i ])
//     s += b[i]    shares four of these six, which is a likeness of 0.67
#include "likeness.h"

#include "ovannotate/source/queries/tokens.h"

#include <ctype.h>

enum { SURROUNDING_TOKENS = 24 };

// FNV-1a
static const uint64_t HASH_START = 0xcbf29ce484222325, HASH_FACTOR = 0x100000001b3;

static uint64_t token_hash(const SourceFile *file, const Token *token)
{
    bool any_case = source_is_fortran(file);
    uint64_t hash = HASH_START;
    for (uint32_t i = 0; i < token->length; i++) {
        unsigned char byte = (unsigned char)file->content.bytes[token->offset + i];
        if (byte != '\r')
            hash = (hash ^ (uint64_t)(any_case ? tolower(byte) : byte)) * HASH_FACTOR;
    }
    return hash;
}

typedef enum { TAKE_ALL, TAKE_CODE, TAKE_NAMES } TokenFilter;

static Hashes hashes_of(Arena *arena, const SourceFile *file, Tokens tokens, TokenFilter take)
{
    Hashes hashes = {0};
    for (const Token *token = tokens.first; token < tokens.end; token++)
        if (take == TAKE_NAMES ? token->kind == TOKEN_IDENTIFIER && !token->in_directive
                               : take == TAKE_ALL || token->kind != TOKEN_COMMENT)
            ARRAY_PUSH(arena, &hashes, token_hash(file, token));
    return hashes;
}

static int compare_hashes(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

// Adds a hash for each token with the one before it, and sorts them all. A different `seed` keeps
// the pairs from before a construct apart from equal ones after it.
static void add_pairs(Arena *arena, Hashes *pairs, Hashes hashes, uint64_t seed)
{
    for (size_t i = 0; i < hashes.count; i++)
        ARRAY_PUSH(arena, pairs,
                   (i ? hashes.items[i - 1] * HASH_FACTOR : 0) + hashes.items[i] + seed);
    ARRAY_SORT(pairs, compare_hashes);
}

// Each of `names` once, sorted, without the `unwanted` ones.
static Hashes distinct_names(Arena *arena, Hashes names, Hashes unwanted)
{
    ARRAY_SORT(&names, compare_hashes);
    ARRAY_SORT(&unwanted, compare_hashes);
    Hashes distinct = {0};
    size_t skipped = 0;
    ARRAY_EACH (name, &names) {
        while (skipped < unwanted.count && unwanted.items[skipped] < *name)
            skipped++;
        if ((skipped == unwanted.count || unwanted.items[skipped] != *name) &&
            (name == names.items || name[-1] != *name))
            ARRAY_PUSH(arena, &distinct, *name);
    }
    return distinct;
}

// The construct's identifiers, without those in its loop's header. Most loops of a function share
// their counter and bound, so those names do not tell them apart.
static Hashes names_of(Arena *arena, const Construct *construct)
{
    const SourceFile *file = construct->file;
    const Construct *loop = construct;
    while (loop->kind == CONSTRUCT_DIRECTIVE && loop->children.count == 1)
        loop = loop->children.items[0];
    Hashes counters = {0};
    if (loop->kind == CONSTRUCT_LOOP && loop->form != LOOP_ARRAY)
        counters = hashes_of(arena, file, tokens_of(file, loop->header), TAKE_NAMES);
    Hashes names = hashes_of(arena, file, tokens_of(file, construct->range), TAKE_NAMES);
    return distinct_names(arena, names, counters);
}

Traits traits_of(Arena *arena, const Construct *construct)
{
    const SourceFile *file = construct->file;
    Traits traits = {construct, HASH_START, .names = names_of(arena, construct)};
    Tokens whole = tokens_of(file, construct->range);
    Hashes code = hashes_of(arena, file, whole, TAKE_CODE);
    ARRAY_EACH (hash, &code)
        traits.text = (traits.text ^ *hash) * HASH_FACTOR;
    add_pairs(arena, &traits.code, code, 0);
    add_pairs(arena, &traits.header,
              hashes_of(arena, file, tokens_of(file, construct->header), TAKE_CODE), 0);

    Tokens before = tokens_between(file, 0, construct->range.start.offset);
    Tokens after = tokens_between(file, construct->range.end.offset, UINT32_MAX);
    if (before.end - before.first > SURROUNDING_TOKENS)
        before.first = before.end - SURROUNDING_TOKENS;
    if (after.end - after.first > SURROUNDING_TOKENS)
        after.end = after.first + SURROUNDING_TOKENS;
    add_pairs(arena, &traits.surroundings, hashes_of(arena, file, before, TAKE_ALL), 0);
    add_pairs(arena, &traits.surroundings, hashes_of(arena, file, after, TAKE_ALL), 1);
    return traits;
}

// Both must be sorted. A repeated hash counts as often as both lists have it.
static double shared_count(const Hashes *a, const Hashes *b)
{
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = COMPARE(a->items[i], b->items[j]);
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return (double)shared;
}

// Dice's coefficient: twice what is shared, over the two sizes.
double hashes_likeness(const Hashes *a, const Hashes *b)
{
    return a->count + b->count ? 2 * shared_count(a, b) / (double)(a->count + b->count) : 1;
}

double hashes_overlap(const Hashes *a, const Hashes *b)
{
    size_t smaller = a->count < b->count ? a->count : b->count;
    return smaller ? shared_count(a, b) / (double)smaller : hashes_likeness(a, b);
}
