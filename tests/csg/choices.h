/* Numbers and brushes, chosen by bytes so that they often coincide. */
#ifndef KERF_TEST_CHOICES_H
#define KERF_TEST_CHOICES_H

#include <kerf/csg.h>

typedef struct choices {
    const uint8_t *at, *end; /* past the end, every byte is 0 */
    bool is_wild;            /* some numbers are any double at all */
    double values[9 * 8];    /* of the last brush */
    kerf_side side;
} choices;

/* Below `limit`, which is at most 256. */
uint32_t choose(choices *from, uint32_t limit);

/* A multiple of a half, or up to two grid steps from one. */
double choose_coordinate(choices *from);
void choose_point(choices *from, double point[3]);

kerf_op choose_op(choices *from);
kerf_transform choose_transform(choices *from);

/* It lasts until the next. The kernel may refuse it. */
kerf_brush_desc choose_brush(choices *from);

/* NULL if the kernel refuses the triangles. */
kerf_model *choose_model(choices *from, uint32_t grid);

#endif
