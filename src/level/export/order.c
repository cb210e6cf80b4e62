/* A most-significant-digit radix sort, in place (an "American flag sort"). A triangle is a string
 * of words: its key, and then its corners' numbers. Only one word of each is held at a time, and
 * the next is fetched just for those that tie. */
#include "level/export/order.h"

#include "base/bits.h"

enum { POSITION_WORDS = 9, CORNER_WORDS = POSITION_WORDS + 15, SHORT_RUN = 48, BUCKETS = 256 };

static void insertion_sort(kerf_sorted_triangle *items, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        const kerf_sorted_triangle item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

static void sort_by_key(kerf_sorted_triangle *items, uint32_t count)
{
    if (count <= SHORT_RUN) {
        insertion_sort(items, count);
        return;
    }
    uint32_t differing = 0;
    for (uint32_t i = 1; i < count; i++) {
        differing |= items[i].key ^ items[0].key;
    }
    if (differing == 0) {
        return;
    }
    const uint32_t shift = KERF_MAX(kerf_highest_bit(differing), 7) - 7;
    uint32_t next[BUCKETS], ends[BUCKETS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        ends[(items[i].key >> shift) % BUCKETS]++;
    }
    for (uint32_t bucket = 0, at = 0; bucket < BUCKETS; bucket++) {
        next[bucket] = at;
        ends[bucket] = at += ends[bucket];
    }
    for (uint32_t bucket = 0, first = 0; bucket < BUCKETS; first = ends[bucket++]) {
        while (next[bucket] < ends[bucket]) {
            const kerf_sorted_triangle item = items[next[bucket]];
            const uint32_t home = (item.key >> shift) % BUCKETS;
            items[next[bucket]] = items[next[home]];
            items[next[home]++] = item;
        }
        sort_by_key(items + first, ends[bucket] - first);
    }
}

/* These are in the order of the floats that they stand for. */
static uint32_t corner_word(const kerf_vertex corners[3], int word)
{
    float value;
    if (word < POSITION_WORDS) {
        value = corners[word / 3].position[word % 3];
    } else {
        const kerf_vertex *corner = &corners[(word - POSITION_WORDS) / 5];
        const int k = (word - POSITION_WORDS) % 5;
        value = k < 2 ? corner->uv[k] : corner->normal[k - 2];
    }
    const uint32_t bits = kerf_float_bits(value);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

static void sort_from(const kerf_soup *soup, bool is_y_up, kerf_sorted_triangle *items,
                      uint32_t count, int next_word)
{
    sort_by_key(items, count);
    for (uint32_t first = 0, end = 0; next_word < CORNER_WORDS && first < count; first = end) {
        const uint32_t key = items[first].key;
        while (end < count && items[end].key == key) {
            end++;
        }
        if (end - first == 1) {
            continue;
        }
        for (uint32_t i = first; i < end; i++) {
            kerf_vertex corners[3];
            kerf_soup_corners(soup, items[i].triangle, is_y_up, corners);
            items[i].key = corner_word(corners, next_word);
        }
        sort_from(soup, is_y_up, items + first, end - first, next_word + 1);
        for (uint32_t i = first; i < end; i++) {
            items[i].key = key;
        }
    }
}

void kerf_sort_triangles(const kerf_soup *soup, bool is_y_up, kerf_sorted_triangle *triangles,
                         uint32_t count)
{
    sort_from(soup, is_y_up, triangles, count, 0);
}
