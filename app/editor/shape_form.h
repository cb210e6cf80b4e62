/* The numbers of a shape that is no primitive, laid out for a panel: a few single ones, and a
 * table.
 */
#ifndef KERF_EDITOR_SHAPE_FORM_H
#define KERF_EDITOR_SHAPE_FORM_H

#include "editor/shapes.h"

enum { MAX_SINGLES = 4, WIDEST_TABLE = 5, CAPTION_SIZE = 32 };

typedef struct form_field {
    const char *name; /* NULL past the last */
    bool is_length;   /* otherwise it is a count, or degrees */
} form_field;

typedef struct form_layout {
    form_field singles[MAX_SINGLES + 1];
    const char *table; /* what its rows are; NULL if it has none */
    bool can_grow;     /* rows can be added and removed */
} form_layout;

extern const form_layout form_layouts[STOCK_SHAPES];

/* All zero is ready. Write to `singles` and to the table's values, and then apply it. */
typedef struct shape_form {
    uint32_t brush; /* 0: the item has no such numbers */
    stock_shape shape;
    double singles[MAX_SINGLES];
    KERF_ARRAY(double) values;
    uint32_t width;        /* of the table */
    serial_array contours; /* of an extrusion: how many rows its outline and each hole have */
    uint32_t columns;      /* of a heightfield's values, whatever its singles now say */
} shape_form;

/* False: out of memory, and the form is of no brush. */
bool shape_form_read(shape_form *form, editor *ed, uint32_t serial);
void shape_form_release(shape_form *form, const kerf_allocator *allocator);

static inline uint32_t shape_form_rows(const shape_form *form)
{
    return form->values.count / form->width;
}

/* Returns `caption`. */
const char *shape_form_caption(const shape_form *form, uint32_t row, char caption[CAPTION_SIZE]);

/* Within a step. The brush keeps its materials, as far as it keeps its sides. */
bool shape_form_apply(const shape_form *form, editor *ed);

/* ---- shape_rows.c: each is a step, after which the form is to be read again ---- */

/* A point halfway from that row's to the next, or a plane that cuts a corner off. */
bool shape_form_add_row(shape_form *form, editor *ed, uint32_t row);
/* A hole goes with its third last point. */
bool shape_form_remove_row(shape_form *form, editor *ed, uint32_t row);
/* A small square one, wherever an extrusion has room. */
bool shape_form_add_hole(shape_form *form, editor *ed);

/* shape_form_apply, once the plane of that side has been taken out of the table. */
bool shape_form_apply_without(const shape_form *form, editor *ed, uint32_t removed_side);

#endif
