/* Finds what two documents have in common, as a diff of two trees does.
 *
 * Each item gets a hash of itself and all that it holds. Within two groups that match, children
 * with equal hashes are compared and matched. The kernel's result depends on the order, so only the
 * largest set of matches that are in the same order in both groups is kept. */
#include "level/worlds/reload.h"

#include "base/assert.h"

#include <string.h>

/* Groups that are the same throughout pair first. Of the rest, those that are alike on the outside
 * pair too, so that one changed brush does not cost its whole group. */
enum { WHOLE, OUTSIDE, PASS_COUNT };

/* ---- Likeness ---- */

typedef struct span {
    const void *data;
    size_t size;
} span;

enum { SPAN_COUNT = 13 };

/* All that the kernel is told of an item, without the struct's padding and pointers. */
static void find_spans(const kerf_item *item, span spans[SPAN_COUNT])
{
    const kerf_brush_desc *desc = &item->desc;
    const span all[SPAN_COUNT] = {{&item->contents, sizeof item->contents},
                                  {&desc->op, sizeof desc->op},
                                  {&desc->shape, sizeof desc->shape},
                                  {desc->size, sizeof desc->size},
                                  {&desc->radius, sizeof desc->radius},
                                  {&desc->height, sizeof desc->height},
                                  {&desc->count, sizeof desc->count},
                                  {&desc->transform, sizeof desc->transform},
                                  {(const void *)&desc->model, sizeof(kerf_model *)},
                                  {&desc->smooth, sizeof desc->smooth},
                                  {&desc->material, sizeof desc->material},
                                  {&desc->side_count, sizeof desc->side_count},
                                  {desc->values, kerf_value_count(desc) * sizeof(double)}};
    memcpy(spans, all, sizeof all);
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return size == 0 || memcmp(a, b, size) == 0;
}

static bool are_alike(const kerf_item *a, const kerf_item *b)
{
    span first[SPAN_COUNT], second[SPAN_COUNT];
    find_spans(a, first);
    find_spans(b, second);
    bool alike = true;
    for (int i = 0; alike && i < SPAN_COUNT; i++) {
        alike = first[i].size == second[i].size &&
                same_bytes(first[i].data, second[i].data, first[i].size);
    }
    for (uint32_t i = 0; alike && i < a->desc.side_count; i++) {
        const kerf_side *one = &a->desc.sides[i], *other = &b->desc.sides[i];
        alike = one->material == other->material && same_bytes(one->u, other->u, sizeof one->u) &&
                same_bytes(one->v, other->v, sizeof one->v);
    }
    return alike;
}

/* Hashes only propose pairs, so the sides are left out. */
static void hash_item(kerf_item *item)
{
    span spans[SPAN_COUNT];
    find_spans(item, spans);
    uint64_t hash = item->id ? kerf_hash_bytes(0, item->id, strlen(item->id)) : 0;
    for (int i = 0; i < SPAN_COUNT; i++) {
        hash = kerf_hash_bytes(hash, spans[i].data, spans[i].size);
    }
    item->hashes[OUTSIDE] = hash;
    KERF_EACH_CHILD(child, item)
    {
        hash_item(child);
        hash = kerf_hash_bytes(hash, &child->hashes[WHOLE], sizeof hash);
    }
    item->hashes[WHOLE] = hash;
}

/* ---- Pairs ---- */

static void make_matches(kerf_item *a, kerf_item *b)
{
    KERF_ASSERT(a != b);
    KERF_ASSERT(a->desc.shape == b->desc.shape);
    a->match = b;
    b->match = a;
}

/* Chains the unpaired items of each hash, first to last. */
static bool chain_by_hash(kerf_context *context, const kerf_sequence *items, int pass,
                          kerf_lookup *chains)
{
    for (uint32_t i = kerf_sequence_count(items); i-- > 0;) {
        kerf_item *item = (kerf_item *)kerf_sequence_at(items, i);
        if (!item->match) {
            bool added;
            kerf_lookup_entry *entry = kerf_lookup_add(
                context->allocator, chains, &item->hashes[pass], sizeof *item->hashes, &added);
            if (!kerf_allocated(context, entry)) {
                return false;
            }
            item->chain = entry->pointer;
            entry->pointer = item;
        }
    }
    return true;
}

static bool match_lists(kerf_context *context, const kerf_sequence *old, const kerf_sequence *fresh)
{
    bool ok = true;
    for (int pass = 0; ok && pass < PASS_COUNT; pass++) {
        kerf_lookup chains = {0};
        ok = chain_by_hash(context, old, pass, &chains);
        KERF_EACH_ITEM(item, fresh)
        {
            kerf_lookup_entry *entry =
                item->match ? NULL
                            : kerf_lookup_find(&chains, &item->hashes[pass], sizeof *item->hashes);
            kerf_item *candidate = entry ? entry->pointer : NULL;
            if (candidate) {
                entry->pointer = candidate->chain;
            }
            if (candidate && are_alike(item, candidate)) {
                make_matches(item, candidate);
            }
        }
        kerf_lookup_release(context->allocator, &chains);
    }
    return ok;
}

/* ---- Order ---- */

typedef struct run_end {
    kerf_item *item;
    uint32_t old_index;
} run_end;

static uint32_t count_below(const run_end *ends, uint32_t count, uint32_t old_index)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (ends[middle].old_index < old_index) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* Keeps the most pairs that are in the same order in both groups: the longest increasing
 * subsequence, by patience sorting. */
static bool drop_reordered_matches(kerf_context *context, kerf_item *group)
{
    size_t size = kerf_sequence_count(&group->children) * sizeof(run_end);
    run_end *ends = kerf_alloc(context->allocator, size);
    uint32_t longest = 0;
    if (!ends) {
        return kerf_allocated(context, false);
    }
    KERF_EACH_CHILD(child, group)
    {
        if (child->match) {
            uint32_t old_index = kerf_link_index(&child->match->link);
            uint32_t length = count_below(ends, longest, old_index);
            child->chain = length > 0 ? ends[length - 1].item : NULL;
            ends[length] = (run_end){child, old_index};
            longest += length == longest;
            child->match->match = NULL;
        }
    }
    for (kerf_item *kept = longest ? ends[longest - 1].item : NULL; kept; kept = kept->chain) {
        make_matches(kept, kept->match);
    }
    KERF_EACH_CHILD(child, group)
    {
        child->match = child->match && child->match->match ? child->match : NULL;
    }
    kerf_free(context->allocator, ends, size);
    return true;
}

static bool match_children(kerf_context *context, kerf_item *group)
{
    if (!group->match || !group->children.top || !group->match->children.top) {
        return true;
    }
    bool ok = match_lists(context, &group->match->children, &group->children) &&
              drop_reordered_matches(context, group);
    KERF_EACH_CHILD(child, group)
    {
        ok = ok && match_children(context, child);
    }
    return ok;
}

/* ---- Documents ---- */

static bool has_brushes(const kerf_document *document)
{
    KERF_EACH_ITEM(root, &document->entities)
    {
        if (root->children.top) {
            return true;
        }
    }
    return false;
}

static void hash_document(const kerf_document *document)
{
    KERF_EACH_ITEM(root, &document->entities)
    {
        hash_item(root);
    }
}

bool kerf_match_documents(kerf_context *context, kerf_document *old, kerf_document *fresh)
{
    if (old->grid != fresh->grid || !has_brushes(old)) {
        return true;
    }
    hash_document(old);
    hash_document(fresh);
    make_matches(&kerf_document_world(old)->root, &kerf_document_world(fresh)->root);
    bool ok = match_lists(context, &old->entities, &fresh->entities);
    KERF_EACH_ITEM(root, &fresh->entities)
    {
        ok = ok && match_children(context, root);
    }
    return ok;
}

static uint32_t count_unmatched(const kerf_sequence *items)
{
    uint32_t count = 0;
    KERF_EACH_ITEM(item, items)
    {
        count += item->match ? count_unmatched(&item->children) : kerf_item_count_brushes(item);
    }
    return count;
}

uint32_t kerf_count_unmatched(const kerf_document *document)
{
    return count_unmatched(&document->entities);
}

static void forget_matches(const kerf_sequence *items)
{
    KERF_EACH_ITEM(item, items)
    {
        item->match = NULL;
        forget_matches(&item->children);
    }
}

void kerf_forget_matches(kerf_document *document)
{
    forget_matches(&document->entities);
}
