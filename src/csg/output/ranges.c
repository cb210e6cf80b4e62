/* A segregated free list: there is one list of vacant ranges for each size class. A range is taken
 * from the class that is large enough, and given back to the largest class that it can serve. */
#include "csg/output/ranges.h"

#include "csg/exact/geometry.h"

#include <string.h>

void kerf_ranges_reset(kerf_ranges *ranges, const kerf_allocator *allocator, uint32_t end)
{
    ranges->end = end;
    ranges->vacancies.count = 0;
    KERF_TRIM(allocator, &ranges->vacancies, 0);
    ranges->first_unused = KERF_NONE;
    memset(ranges->first_vacancies, 0xff, sizeof ranges->first_vacancies);
}

kerf_range kerf_ranges_take(kerf_ranges *ranges, uint32_t count)
{
    uint32_t *first = &ranges->first_vacancies[kerf_class_above(count)], index = *first;
    if (index == KERF_NONE) {
        kerf_range range = {ranges->end, kerf_padded(count)};
        ranges->end += range.count;
        return range;
    }
    kerf_vacancy *vacancy = &ranges->vacancies.items[index];
    KERF_ASSERT(vacancy->range.count >= count);
    *first = vacancy->next;
    vacancy->next = ranges->first_unused;
    ranges->first_unused = index;
    return (kerf_range){vacancy->range.first, kerf_padded(count)};
}

void kerf_ranges_give(kerf_ranges *ranges, const kerf_allocator *allocator, kerf_range range)
{
    uint32_t index = ranges->first_unused;
    /* With no memory to note it in, a range only stays vacant until the next layout. */
    if (range.count == 0 || (index == KERF_NONE && !KERF_RESERVE(allocator, &ranges->vacancies,
                                                                 ranges->vacancies.count + 1))) {
        return;
    }
    if (index == KERF_NONE) {
        index = ranges->vacancies.count++;
    } else {
        ranges->first_unused = ranges->vacancies.items[index].next;
    }
    uint32_t *first = &ranges->first_vacancies[kerf_class_above(range.count + 1) - 1];
    ranges->vacancies.items[index] = (kerf_vacancy){range, *first};
    *first = index;
}
