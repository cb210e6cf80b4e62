/* Each link counts the links below it, which gives its index. A treap keeps itself balanced: every
 * link has a random priority that is above its children's, so the expected depth is logarithmic. An
 * insert splits the tree at the index, and joins the two halves again around the new link. */
#include "level/document/sequence.h"

#include "base/assert.h"
#include "base/bits.h"

#include <stddef.h>

static uint32_t count_of(const kerf_link *tree)
{
    return tree ? tree->count : 0;
}

/* Addresses shape the tree, but never the order. */
static uint64_t priority(const kerf_link *link)
{
    return kerf_mix((uintptr_t)link);
}

static kerf_link *attach(kerf_link *link, kerf_link *left, kerf_link *right)
{
    *link = (kerf_link){NULL, left, right, link->next, count_of(left) + 1 + count_of(right)};
    if (left) {
        left->up = link;
    }
    if (right) {
        right->up = link;
    }
    return link;
}

static kerf_link *join(kerf_link *left, kerf_link *right)
{
    if (!left || !right) {
        return left ? left : right;
    }
    return priority(left) > priority(right) ? attach(left, left->left, join(left->right, right))
                                            : attach(right, join(left, right->left), right->right);
}

/* `left` gets the first `count` links, and `right` the rest. */
static void split(kerf_link *tree, uint32_t count, kerf_link **left, kerf_link **right)
{
    kerf_link *middle;
    if (!tree || count == 0 || count == tree->count) {
        *left = count > 0 ? tree : NULL;
        *right = count > 0 ? NULL : tree;
    } else if (count <= count_of(tree->left)) {
        split(tree->left, count, left, &middle);
        *right = attach(tree, middle, tree->right);
    } else {
        split(tree->right, count - count_of(tree->left) - 1, &middle, right);
        *left = attach(tree, tree->left, middle);
    }
}

uint32_t kerf_sequence_count(const kerf_sequence *sequence)
{
    return count_of(sequence->top);
}

static kerf_link *find(kerf_link *tree, uint32_t index)
{
    while (tree && index != count_of(tree->left)) {
        if (index < count_of(tree->left)) {
            tree = tree->left;
        } else {
            index -= count_of(tree->left) + 1;
            tree = tree->right;
        }
    }
    return tree;
}

kerf_link *kerf_sequence_at(const kerf_sequence *sequence, uint32_t index)
{
    return find(sequence->top, index);
}

uint32_t kerf_link_index(const kerf_link *link)
{
    uint32_t index = count_of(link->left);
    for (; link->up; link = link->up) {
        index += link->up->right == link ? count_of(link->up->left) + 1 : 0;
    }
    return index;
}

void kerf_sequence_insert(kerf_sequence *sequence, kerf_link *link, uint32_t index)
{
    KERF_ASSERT(index <= kerf_sequence_count(sequence));
    kerf_link *previous = index > 0 ? find(sequence->top, index - 1) : NULL;
    link->next = previous ? previous->next : find(sequence->top, 0);
    if (previous) {
        previous->next = link;
    }
    kerf_link *left, *right;
    split(sequence->top, index, &left, &right);
    sequence->top = join(join(left, attach(link, NULL, NULL)), right);
}

void kerf_sequence_remove(kerf_sequence *sequence, kerf_link *link)
{
    uint32_t index = kerf_link_index(link);
    KERF_ASSERT(kerf_sequence_at(sequence, index) == link);
    kerf_link *previous = index > 0 ? find(sequence->top, index - 1) : NULL;
    if (previous) {
        previous->next = link->next;
    }
    link->next = NULL;
    kerf_link *up = link->up, *rest = join(link->left, link->right);
    *(!up ? &sequence->top : up->left == link ? &up->left : &up->right) = rest;
    if (rest) {
        rest->up = up;
    }
    for (; up; up = up->up) {
        up->count--;
    }
}
