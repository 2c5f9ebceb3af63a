// Takes two lists of constructs, from before and after an edit, and pairs those that are the same
// one. A diff of lines cannot do that when neighbours share a header:
//
//     before                       after
//     for (i...) y[i] += x[i];     for (i...) z[i] = 0;      A diff may show an edit of the first
//     for (i...) z[i] = 0;                                   loop, which was in fact deleted.
//
// So constructs are compared whole, and cold ones take part too. The second loop then pairs with
// its own later text, and the first is left without a partner.
#include "pairing.h"

// A construct is compared with those this near its place in the list, which keeps the time linear.
enum { REACH = 100 };

typedef struct Pair Pair;
struct Pair {
    const Construct *then, *now;
    size_t row, column; // their places in the two lists
    double weight;
    // The heaviest chain of pairs, in the order of both lists, that ends in this one.
    const Pair *previous;
    double chain_weight;
};
typedef ARRAY(Pair) Pairs;

const Construct *pairing_partner(const Pairing *pairing, const Construct *construct)
{
    return table_find(&pairing->partners, &construct, sizeof construct);
}

void pairing_join(Pairing *pairing, const Construct *then, const Construct *now)
{
    if (pairing_partner(pairing, then) || pairing_partner(pairing, now))
        return;
    *table_slot(pairing->arena, &pairing->partners, &then, sizeof then) = (void *)now;
    *table_slot(pairing->arena, &pairing->partners, &now, sizeof now) = (void *)then;
}

static const Traits *traits(Pairing *pairing, const Construct *construct)
{
    Traits *known =
        TABLE_ENTRY(pairing->arena, &pairing->traits, Traits, &construct, sizeof construct);
    if (!known->construct)
        *known = traits_of(pairing->arena, construct);
    return known;
}

bool pairing_same_code(Pairing *pairing, const Construct *then, const Construct *now)
{
    return traits(pairing, then)->text == traits(pairing, now)->text;
}

static bool same_kind(const Construct *a, const Construct *b)
{
    return a->kind == b->kind &&
           (a->kind != CONSTRUCT_DIRECTIVE || directive_is_outlined(a) == directive_is_outlined(b));
}

// The last construct before this one that has a partner: at the latest, its function.
static const Construct *paired_predecessor(const Pairing *pairing, const Construct *construct)
{
    const Constructs *all = &construct->file->outline->constructs;
    for (size_t i = construct->index; i-- > 0 && construct->index - i <= REACH;)
        if (pairing_partner(pairing, all->items[i]))
            return all->items[i];
    return NULL;
}

// Whether the nearest paired constructs before the two are partners of each other.
static bool in_same_place(const Pairing *pairing, const Construct *then, const Construct *now)
{
    const Construct *before = paired_predecessor(pairing, then);
    return before && pairing_partner(pairing, before) == paired_predecessor(pairing, now);
}

static bool meets_demand(const Pairing *pairing, Demand demand, const Traits *then,
                         const Traits *now)
{
    double names = hashes_likeness(&then->names, &now->names);
    switch (demand) {
    case DEMAND_SAME_PLACE:
        // Under the same header, a body may have grown or shrunk by any amount.
        if (hashes_likeness(&then->header, &now->header) == 1)
            names = hashes_overlap(&then->names, &now->names);
        return names >= 0.5 && in_same_place(pairing, then->construct, now->construct);
    case DEMAND_RESEMBLANCE:
        return names >= 0.6 && hashes_likeness(&then->code, &now->code) >= 0.5;
    case DEMAND_NEAR_EQUALITY:
        return names >= 0.75 && hashes_likeness(&then->code, &now->code) >= 0.75;
    default:
        return true;
    }
}

// How good a pair is, from 0 to about 1. The code decides. The surroundings and the path weigh
// little, and only tell equal copies apart.
static double pair_weight(const Traits *then, const Traits *now)
{
    double likeness = 0.75 * hashes_likeness(&then->code, &now->code) +
                      0.25 * hashes_likeness(&then->header, &now->header);
    size_t shared_path =
        path_shared_suffix(then->construct->file->path, now->construct->file->path);
    return likeness * likeness + 0.01 * hashes_likeness(&then->surroundings, &now->surroundings) +
           0.001 * (double)shared_path;
}

static bool same_header(Pairing *pairing, const Construct *a, const Construct *b)
{
    return a->kind == b->kind &&
           hashes_likeness(&traits(pairing, a)->header, &traits(pairing, b)->header) == 1;
}

static bool holds_header(Pairing *pairing, const Construct *outer, const Construct *like)
{
    ARRAY_EACH (child, &outer->children)
        if (same_header(pairing, *child, like) || holds_header(pairing, *child, like))
            return true;
    return false;
}

// Whether the headers show `now` to be one of the loops inside `then`. When an outer loop has
// grown, its old text can be more like an inner loop than like itself.
static bool is_further_in(Pairing *pairing, const Construct *then, const Construct *now)
{
    if (same_header(pairing, then, now))
        return false;
    const Construct *around = now->parent;
    while (around && !same_header(pairing, then, around))
        around = around->parent;
    return around && holds_header(pairing, then, now);
}

// All pairs that meet the demand, in the order of `then`. Existing partners are listed too, with
// full weight, so that a chain is drawn through them.
static Pairs possible_pairs(Pairing *pairing, const Constructs *then, const Constructs *now,
                            Demand demand)
{
    Pairs pairs = {0};
    for (size_t row = 0; row < then->count; row++) {
        const Construct *a = then->items[row], *partner = pairing_partner(pairing, a);
        size_t middle = row * now->count / then->count;
        for (size_t column = middle > REACH ? middle - REACH : 0;
             column < now->count && column <= middle + REACH; column++) {
            const Construct *b = now->items[column];
            if (partner == b)
                ARRAY_PUSH(pairing->arena, &pairs, (Pair){a, b, row, column, 1});
            else if (!partner && same_kind(a, b) && !pairing_partner(pairing, b) &&
                     meets_demand(pairing, demand, traits(pairing, a), traits(pairing, b)) &&
                     !is_further_in(pairing, a, b))
                ARRAY_PUSH(
                    pairing->arena, &pairs,
                    (Pair){a, b, row, column, pair_weight(traits(pairing, a), traits(pairing, b))});
        }
    }
    return pairs;
}

static int heaviest_first(const void *left, const void *right)
{
    const Pair *a = left, *b = right;
    if (a->weight != b->weight)
        return COMPARE(b->weight, a->weight);
    return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE(a->column, b->column);
}

static Constructs without_partner(const Pairing *pairing, const Constructs *constructs)
{
    Constructs rest = {0};
    ARRAY_EACH (construct, constructs)
        if (!pairing_partner(pairing, *construct))
            ARRAY_PUSH(pairing->arena, &rest, *construct);
    return rest;
}

void pair_by_likeness(Pairing *pairing, const Constructs *then, const Constructs *now,
                      Demand demand)
{
    Constructs earlier = without_partner(pairing, then), later = without_partner(pairing, now);
    Pairs pairs = possible_pairs(pairing, &earlier, &later, demand);
    ARRAY_SORT(&pairs, heaviest_first);
    ARRAY_EACH (pair, &pairs)
        pairing_join(pairing, pair->then, pair->now);
}

// From the hash of a text to the Constructs that have it.
static Table group_by_text(Pairing *pairing, const Constructs *constructs)
{
    Table groups = {0};
    ARRAY_EACH (construct, constructs) {
        uint64_t text = traits(pairing, *construct)->text;
        Constructs *group = TABLE_ENTRY(pairing->arena, &groups, Constructs, &text, sizeof text);
        ARRAY_PUSH(pairing->arena, group, *construct);
    }
    return groups;
}

// Pairs the constructs whose exact code occurs once in each list, wherever they stand.
static void pair_unique_texts(Pairing *pairing, const Constructs *then, const Constructs *now)
{
    Table earlier = group_by_text(pairing, then), later = group_by_text(pairing, now);
    ARRAY_EACH (construct, then) {
        uint64_t text = traits(pairing, *construct)->text;
        const Constructs *from = table_find(&earlier, &text, sizeof text);
        const Constructs *to = table_find(&later, &text, sizeof text);
        if (to && to->count == 1 && from->count == 1 && same_kind(*construct, to->items[0]))
            pairing_join(pairing, *construct, to->items[0]);
    }
}

static const Pair *heavier_chain(const Pair *a, const Pair *b)
{
    return !a || (b && b->chain_weight > a->chain_weight) ? b : a;
}

// `best` is a Fenwick tree over the columns, from 1: each node has the heaviest chain in its span.
static const Pair *heaviest_chain_before(const Pair *const *best, size_t column)
{
    const Pair *chain = NULL;
    for (size_t node = column; node > 0; node &= node - 1)
        chain = heavier_chain(chain, best[node]);
    return chain;
}

// A chain is a set of pairs that keeps the order of both lists. Returns the last pair of the chain
// with the largest total weight; `previous` leads to the rest. Of the pairs (0, 1), (1, 0) and (2,
// 2), a chain can hold (2, 2) and only one of the other two.
static const Pair *heaviest_chain(Arena *arena, const Pairs *pairs, size_t columns)
{
    const Pair **best = ARENA_NEW_ARRAY(arena, const Pair *, columns + 1);
    for (size_t first = 0, end = 0; first < pairs->count; first = end) {
        // A chain takes one pair of a row, so the row is entered only when all of it is weighed.
        for (; end < pairs->count && pairs->items[end].row == pairs->items[first].row; end++) {
            Pair *pair = &pairs->items[end];
            pair->previous = heaviest_chain_before(best, pair->column);
            pair->chain_weight = pair->weight + (pair->previous ? pair->previous->chain_weight : 0);
        }
        for (const Pair *pair = pairs->items + first; pair < pairs->items + end; pair++)
            for (size_t node = pair->column + 1; node <= columns; node += node & -node)
                best[node] = heavier_chain(best[node], pair);
    }
    return heaviest_chain_before(best, columns);
}

void pair_in_order(Pairing *pairing, const Constructs *then, const Constructs *now)
{
    pair_unique_texts(pairing, then, now);
    Pairs pairs = possible_pairs(pairing, then, now, DEMAND_RESEMBLANCE);
    for (const Pair *pair = heaviest_chain(pairing->arena, &pairs, now->count); pair;
         pair = pair->previous)
        pairing_join(pairing, pair->then, pair->now);
}
