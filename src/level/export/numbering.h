/* Numbers distinct keys from 0, in the order that they come. It is a hash table with linear
 * probing, which copies its keys. */
#ifndef KERF_LEVEL_EXPORT_NUMBERING_H
#define KERF_LEVEL_EXPORT_NUMBERING_H

#include "base/memory.h"

#define KERF_NO_NUMBER UINT32_MAX

/* Give it the first two, and leave the rest zero. */
typedef struct kerf_numbering {
    const kerf_allocator *allocator;
    uint32_t key_words; /* a key is so many 32-bit words, which are compared bit for bit */
    /* If not NULL, the table may forget a key whose first word, as a float, is less than this. So a
     * sweep along x holds only the keys that are ahead of it. */
    const float *sweep;
    uint32_t count;               /* of the numbers given */
    KERF_ARRAY(uint32_t) entries; /* a key and then its number, for each */
    KERF_ARRAY(uint32_t) slots;   /* where an entry ends, or 0 */
} kerf_numbering;

/* KERF_NO_NUMBER: it has no such key. */
uint32_t kerf_numbering_find(const kerf_numbering *table, const void *key);

/* Finds the key, or gives it the next number and sets `is_new`. KERF_NO_NUMBER: out of memory. */
uint32_t kerf_numbering_add(kerf_numbering *table, const void *key, bool *is_new);

/* It is then empty, and may be used again. */
void kerf_numbering_release(kerf_numbering *table);

#endif
