/* Top-down merge sort, with insertion sort for short runs. A merge copies only its left half
 * aside, so the scratch space is half the array. Halves that are already in order are not
 * merged. */
#include "base/sort.h"

#include <string.h>

enum { SHORT_RUN = 16 };

static void insertion_sort(kerf_keyed *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        kerf_keyed item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

static void merge_sort(kerf_keyed *items, size_t count, kerf_keyed *spare)
{
    if (count <= SHORT_RUN) {
        insertion_sort(items, count);
        return;
    }
    size_t half = count / 2;
    merge_sort(items, half, spare);
    merge_sort(items + half, count - half, spare);
    if (items[half - 1].key <= items[half].key) {
        return;
    }
    memcpy(spare, items, half * sizeof *items);
    const kerf_keyed *left = spare, *right = items + half;
    kerf_keyed *merged = items;
    while (left < spare + half && right < items + count) {
        bool from_right = right->key < left->key;
        *merged++ = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
    memcpy(merged, left, (size_t)(spare + half - left) * sizeof *items);
}

bool kerf_sort(const kerf_allocator *allocator, kerf_keyed_array *array)
{
    if (array->count <= SHORT_RUN) {
        insertion_sort(array->items, array->count);
        return true;
    }
    if (!KERF_RESERVE(allocator, array, (size_t)array->count + array->count / 2)) {
        return false;
    }
    merge_sort(array->items, array->count, array->items + array->count);
    return true;
}
