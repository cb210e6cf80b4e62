/* One brush's own corners and faces in the world, to outline it and to take hold of it. */
#ifndef KERF_EDITOR_FORM_H
#define KERF_EDITOR_FORM_H

#include "level/document/document.h"

#include <kerf/scene.h>

typedef struct form_side {
    double plane[4]; /* with a unit normal */
    kerf_range loop; /* empty if the side does not touch the brush */
} form_side;

typedef struct form {
    kerf_bounds bounds;
    uint32_t side_count, corner_count;
    form_side *sides;
    double (*corners)[3];
    uint32_t *loops; /* corners, around each side */
    size_t bytes;
} form;

/* Of a brush that the document holds. NULL: a failure that the context has. */
form *form_create(kerf_context *context, const kerf_item *brush, uint32_t grid);
/* It may be NULL. */
void form_destroy(const kerf_allocator *allocator, form *made);

void form_side_centre(const form *of, uint32_t side, double centre[3]);

/* How many lengths of `direction` away the ray enters, and by which side. INFINITY: it does not. */
double form_entry(const form *of, const double from[3], const double direction[3], uint32_t *side);

/* Passes each edge once. */
typedef void edge_visitor(void *user, const double from[3], const double to[3]);
void form_visit_edges(const form *of, edge_visitor *visit, void *user);

#endif
