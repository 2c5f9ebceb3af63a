#include "checks.h"

const Rule nest_rule = {
    .name = "vector-nest",
    .summary =
        "A hot loop holds a short inner loop whose length changes from one iteration to the next.",
    .description =
        "Compilers vectorize the innermost loop only. When that one is short, its set-up costs "
        "more "
        "than vectors save, and the long loop around it stays scalar. The rule fires where the "
        "inner "
        "loop's bound is set anew in each outer iteration, and the profile shows that the outer "
        "loop "
        "spends at least 40% of its time outside the inner one. It needs no parse. Move the inner "
        "loop to a pass of its own, or give the usual length a version without it.",
    .before = "for (int z = 0; z < zones; z++) {\n"
              "    double s = 0;\n"
              "    for (int m = first[z]; m < first[z + 1]; m++)\n"
              "        s += sigma[m] * fraction[m];\n"
              "    out[z] += s * phi[z];\n"
              "}\n",
    .after = "mix_materials(s, first, sigma, fraction);  // once, not for each moment\n"
             "for (int z = 0; z < zones; z++)\n"
             "    out[z] += s[z] * phi[z];\n",
};

static const double LEAST_OWN_SHARE = 0.4;

typedef struct {
    const Token *first, *end;
} Tokens;

static Tokens tokens_between(const SourceFile *file, uint32_t start, uint32_t end)
{
    const Token *all = file->outline->tokens.items;
    return (Tokens){all + outline_token_from(file->outline, start),
                    all + outline_token_from(file->outline, end)};
}

static bool mentions(const SourceFile *file, Tokens tokens, const Token *name)
{
    for (const Token *token = tokens.first; name && token < tokens.end; token++)
        if (token_same(file, token, name))
            return true;
    return false;
}

// Whether the name is assigned something with a subscript or a call in it.
static bool is_looked_up(const SourceFile *file, Tokens body, const Token *name)
{
    bool assigning = false;
    for (const Token *token = body.first; token + 1 < body.end; token++) {
        if (token_same(file, token, name) && token_in(file, token + 1, "="))
            assigning = true;
        else if (token_in(file, token, "; ,"))
            assigning = false;
        else if (assigning && token->kind == TOKEN_IDENTIFIER && token_in(file, token + 1, "[ ("))
            return true;
    }
    return false;
}

// The condition of `inner`, when each iteration of `outer` looks its bound up; else empty.
static Tokens changing_condition(const Construct *outer, const Construct *inner)
{
    const SourceFile *file = inner->file;
    Tokens header = tokens_between(file, inner->header.start.offset, inner->header.end.offset);
    Tokens start = {header.first, header.first};
    while (start.end < header.end && !token_in(file, start.end, ";"))
        start.end++;
    if (start.end == header.end)
        return (Tokens){0};
    Tokens condition = {start.end + 1, start.end + 1};
    while (condition.end < header.end && !token_in(file, condition.end, ";"))
        condition.end++;
    Tokens before = tokens_between(file, outer->header.end.offset, inner->header.start.offset);
    // A loop under a condition may be rare rather than short.
    for (const Token *token = before.first; token < before.end; token++)
        if (token_is_code(token) && token_in(file, token, "if switch"))
            return (Tokens){0};
    for (const Token *token = condition.first; token < condition.end; token++) {
        if (token->kind != TOKEN_IDENTIFIER)
            continue;
        // A bound that is the start plus something says nothing about the length.
        if (token_in(file, token + 1, "[")
                ? mentions(file, (Tokens){token, condition.end}, loop_counter(outer))
                : !mentions(file, start, token) && is_looked_up(file, before, token))
            return condition;
    }
    return (Tokens){0};
}

bool nest_check(const Subject *subject, Hint *hint)
{
    const Site *site = subject->hot->site, *inner = site->children.items[0];
    double own = site->own[site->run].coverage / site->figures[site->run].coverage;
    if (!(own >= LEAST_OWN_SHARE) || inner->file != site->file || inner->children.count ||
        inner->construct->kind != CONSTRUCT_LOOP ||
        inner->construct->parent != subject->hot->loop || loop_has_arms(subject->hot->loop))
        return false;
    Tokens condition = changing_condition(subject->hot->loop, inner->construct);
    if (!condition.first)
        return false;
    hint->brief = "holds a loop of changing length";
    hint->evidence = arena_printf(
        subject->arena,
        "the inner loop runs while %s, a bound that is looked up anew each time, which stands in "
        "the "
        "way of vectorizing this loop; %.0f%% of the time here is spent outside it, so it is "
        "probably short",
        quote_range(subject, condition.first->offset, condition.end->offset), 100 * own);
    hint->advice = "move the inner loop to a pass of its own, or give its usual length a version "
                   "without a loop";
    hint->at = inner->header.start;
    return true;
}
