/* A list whose items also answer to their index, each call in logarithmic time: a treap ordered by
 * position (Seidel and Aragon, 1996). Items hold their own links, so no call can fail. */
#ifndef KERF_LEVEL_DOCUMENT_SEQUENCE_H
#define KERF_LEVEL_DOCUMENT_SEQUENCE_H

#include <stdint.h>

typedef struct kerf_link {
    struct kerf_link *up, *left, *right;
    struct kerf_link *next; /* in the order, so that a walk need not climb the tree */
    uint32_t count;         /* of itself and all below it */
} kerf_link;

/* All zero is empty. */
typedef struct kerf_sequence {
    kerf_link *top;
} kerf_sequence;

uint32_t kerf_sequence_count(const kerf_sequence *sequence);

/* Both are NULL past the end. */
kerf_link *kerf_sequence_at(const kerf_sequence *sequence, uint32_t index);

static inline kerf_link *kerf_link_next(const kerf_link *link)
{
    return link->next;
}

uint32_t kerf_link_index(const kerf_link *link);

/* `index` is at most the count. */
void kerf_sequence_insert(kerf_sequence *sequence, kerf_link *link, uint32_t index);
void kerf_sequence_remove(kerf_sequence *sequence, kerf_link *link);

#endif
