// Turns the constructs that a scanner found into an outline. A scanner reads the file in several
// passes, each with other #if arms, and reports each construct with its range but not its parent.
// The builder merges what the passes found, sorts it by position and nests it by range: lines 1-9,
// 3-5 and 6-8 give a function with two loops.
#include "builder.h"

#include "ovannotate/base/words.h"

// A construct while it is collected. `first` and `last` are the Place.order of its header and its
// end.
typedef struct Draft {
    Construct construct;
    uint32_t first, last;
} Draft;
typedef ARRAY(Draft *) Drafts;

Builder builder_create(Arena *arena, SourceFile *file)
{
    Arena *scratch = arena_create();
    return (Builder){.arena = arena,
                     .scratch = scratch,
                     .file = file,
                     .outline = ARENA_NEW(arena, Outline),
                     .conditionals = conditionals_create(arena, scratch)};
}

void builder_read_preprocessor_line(Builder *builder, const PreprocessorLine *line, unsigned number)
{
    Conditionals *conditionals = &builder->conditionals;
    if (conditionals_read(conditionals, line, number) || conditionals_in_dead_code(conditionals))
        return;
    Arena *arena = builder->arena;
    if (line->kind == LINE_INCLUDE)
        ARRAY_PUSH(arena, &builder->outline->includes, arena_strdup(arena, line->name));
    if (line->kind == LINE_UNDEF || (line->kind == LINE_DEFINE && *line->text != '('))
        ARRAY_PUSH(
            arena, &builder->outline->definitions,
            (struct Definition){
                arena_strdup(arena, line->name),
                line->kind == LINE_DEFINE ? arena_strdup(arena, skip_blanks(line->text)) : NULL,
                number,
                arm_branch(conditionals, conditionals_arm(conditionals)),
            });
}

Range builder_range(const Builder *builder, uint32_t start, uint32_t end)
{
    return (Range){source_position(builder->file, start),
                   source_position(builder->file, end > start ? end : start)};
}

Construct *builder_open(Builder *builder, ConstructKind kind, Place first, Place header)
{
    uint32_t key[] = {kind, header.order};
    void **slot = table_slot(builder->scratch, &builder->known, key, sizeof key);
    Draft *draft = *slot;
    if (!draft) {
        draft = *slot = ARENA_NEW(builder->arena, Draft);
        Range range = builder_range(builder, header.start, header.end);
        draft->construct = (Construct){.kind = kind,
                                       .file = builder->file,
                                       .header = range,
                                       .range = range,
                                       .branch = arm_branch(&builder->conditionals, header.arm)};
        draft->first = draft->last = header.order;
        ARRAY_PUSH(builder->scratch, &builder->drafts, draft);
    }
    if (first.start < draft->construct.range.start.offset)
        draft->construct.range.start = source_position(builder->file, first.start);
    return &draft->construct;
}

void builder_extend(Builder *builder, Construct *construct, Place last)
{
    Draft *draft = (Draft *)construct;
    if (last.order > draft->last)
        draft->last = last.order;
    if (last.end > construct->range.end.offset)
        construct->range.end = source_position(builder->file, last.end);
}

void builder_note_too_deep(Builder *builder, Place place)
{
    if (!builder->too_deep_line)
        builder->too_deep_line = source_position(builder->file, place.start).line;
}

static int compare_drafts(const void *a, const void *b)
{
    const Draft *x = *(Draft *const *)a, *y = *(Draft *const *)b;
    int order = COMPARE(x->construct.range.start.offset, y->construct.range.start.offset);
    if (!order)
        order = COMPARE(x->first, y->first);
    return order ? order : COMPARE(x->construct.kind, y->construct.kind);
}

static bool is_goto_loop(const Construct *construct)
{
    return construct->kind == CONSTRUCT_LOOP && construct->form == LOOP_GOTO;
}

static bool has_ended(const Draft *earlier, const Draft *draft)
{
    const Range *range = &earlier->construct.range;
    uint32_t start = draft->construct.range.start.offset;
    return range->end.offset <= start ||
           (range->start.offset == start && earlier->last < draft->first);
}

static bool is_around(const Draft *outer, const Draft *draft)
{
    return !has_ended(outer, draft) && outer->first <= draft->first && draft->first <= outer->last;
}

// Whether the two headers are in #if arms that are never compiled together.
static bool are_alternatives(const Draft *earlier, const Draft *later)
{
    return branch_excludes_line(earlier->construct.branch, later->construct.header.start.line);
}

static Draft *find_parent(const Drafts *open, const Draft *draft)
{
    for (size_t i = open->count; i--;)
        if (is_around(open->items[i], draft) && !are_alternatives(open->items[i], draft))
            return open->items[i];
    return NULL;
}

// The construct that shares this one's body, with its header in an earlier arm of the same #if:
//
//     #ifdef REVERSE
//     for (i = n; i--;)            the earlier header
//     #else
//     for (i = 0; i < n; i++)      this one
//     #endif
//         a[i] = 0;
static const Construct *find_earlier_header(const Drafts *open, const Draft *draft)
{
    const Construct *construct = &draft->construct;
    if (!construct->branch || construct->range.end.line <= construct->branch->last_line)
        return NULL;
    for (size_t i = open->count; i--;) {
        const Draft *other = open->items[i];
        if (other->construct.kind == construct->kind && is_around(other, draft) &&
            are_alternatives(other, draft))
            return &other->construct;
    }
    return NULL;
}

// Whether a goto loop starts inside a block and ends after it. It would not nest, and is left out.
static bool jumps_into_block(const Construct *construct, const Construct *parent)
{
    while (parent && is_goto_loop(parent))
        parent = parent->parent;
    return is_goto_loop(construct) && parent &&
           parent->range.end.offset < construct->range.end.offset;
}

// Makes `child` a child of `parent`, and extends the enclosing constructs to its end.
static void adopt(Builder *builder, Draft *parent, Draft *child)
{
    child->construct.parent = &parent->construct;
    ARRAY_PUSH(builder->arena, &parent->construct.children, &child->construct);
    Position end = child->construct.range.end;
    for (Draft *outer = parent; outer && outer->construct.range.end.offset < end.offset;
         outer = (Draft *)outer->construct.parent)
        builder_extend(builder, &outer->construct,
                       (Place){.end = end.offset, .order = child->last});
}

// Goes through the drafts in source order, with a stack of those that have not ended yet.
static void nest_constructs(Builder *builder)
{
    Constructs *constructs = &builder->outline->constructs;
    Drafts open = {0};
    ARRAY_SORT(&builder->drafts, compare_drafts);
    ARRAY_EACH (each, &builder->drafts) {
        Draft *draft = *each;
        while (open.count && has_ended(open.items[open.count - 1], draft))
            open.count--;
        if (open.count > MOST_NESTING) {
            builder_note_too_deep(builder, (Place){draft->construct.header.start.offset});
            continue;
        }
        Draft *parent = find_parent(&open, draft);
        if (parent && jumps_into_block(&draft->construct, &parent->construct))
            continue;
        if (parent)
            adopt(builder, parent, draft);
        draft->construct.earlier_header = find_earlier_header(&open, draft);
        if (draft->construct.earlier_header)
            ((Construct *)draft->construct.earlier_header)->later_header = &draft->construct;
        draft->construct.index = constructs->count;
        ARRAY_PUSH(builder->arena, constructs, &draft->construct);
        ARRAY_PUSH(builder->scratch, &open, draft);
    }
}

static int compare_calls(const void *a, const void *b)
{
    const Call *x = a, *y = b;
    int order = COMPARE(x->range.start.offset, y->range.start.offset);
    if (!order)
        order = strcmp(x->name, y->name);
    if (!order)
        order = strcmp(x->qualifier ? x->qualifier : "", y->qualifier ? y->qualifier : "");
    return order ? order : COMPARE(x->range.end.offset, y->range.end.offset);
}

// Sorts a function's calls, and drops those that several passes added.
static void merge_calls(Construct *function)
{
    Call *calls = function->calls.items;
    size_t kept = 1;
    while (kept < function->calls.count && compare_calls(&calls[kept - 1], &calls[kept]) < 0)
        kept++;
    if (kept >= function->calls.count)
        return;
    ARRAY_SORT(&function->calls, compare_calls);
    kept = 1;
    for (size_t i = 1; i < function->calls.count; i++)
        if (calls[i].range.start.offset != calls[kept - 1].range.start.offset ||
            !same_string(calls[i].name, calls[kept - 1].name))
            calls[kept++] = calls[i];
    function->calls.count = kept;
}

// Gives a function the calls that another header of its body has. Each header was read in some of
// the passes only, and so with some of the body's #if arms.
static void take_calls(Builder *builder, Construct *function, const Construct *other)
{
    ARRAY_EACH (call, &other->calls)
        if (construct_holds_line(function, call->range.start.line))
            ARRAY_PUSH(builder->arena, &function->calls, *call);
    merge_calls(function);
}

static void share_calls(Builder *builder)
{
    const Constructs *constructs = &builder->outline->constructs;
    ARRAY_EACH (each, constructs)
        if ((*each)->earlier_header)
            take_calls(builder, (Construct *)*each, (*each)->earlier_header);
    for (size_t i = constructs->count; i--;)
        if (constructs->items[i]->earlier_header)
            take_calls(builder, (Construct *)constructs->items[i]->earlier_header,
                       constructs->items[i]);
}

// Numbers the constructs that have the same kind, function and header, from 0 in source order.
static void set_ordinals(Builder *builder)
{
    Arena *scratch = builder->scratch;
    Table latest = {0};
    ARRAY_EACH (each, &builder->outline->constructs) {
        Construct *construct = (Construct *)*each;
        const Construct *function = construct_enclosing(construct, CONSTRUCT_FUNCTION);
        Text key = {.arena = scratch};
        text_add_bytes(&key, (const char *)&construct->kind, sizeof construct->kind);
        text_add(&key, function ? construct_qualified_name(scratch, function) : "");
        text_add(&key, "\n");
        text_add(&key, construct_signature(scratch, construct));
        void **slot = table_slot(scratch, &latest, key.bytes, key.length);
        const Construct *earlier = *slot;
        construct->ordinal = earlier ? earlier->ordinal + 1 : 0;
        *slot = construct;
    }
}

void builder_finish(Builder *builder)
{
    builder->file->outline = builder->outline;
    nest_constructs(builder);
    ARRAY_EACH (draft, &builder->drafts)
        merge_calls(&(*draft)->construct);
    share_calls(builder);
    set_ordinals(builder);
    if (!builder->too_deep_line)
        builder->too_deep_line = builder->conditionals.too_deep_line;
    arena_destroy(builder->scratch);
}
