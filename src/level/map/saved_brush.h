/* A brush on its way into a .map, and the steps that brush.c takes it through. */
#ifndef KERF_LEVEL_MAP_SAVED_BRUSH_H
#define KERF_LEVEL_MAP_SAVED_BRUSH_H

#include "csg/shapes/solid.h"
#include "level/map/writer.h"

enum { KERF_MAX_FACE_NUMBERS = 6 };

/* A side that touches its brush, in the file's units and frame. */
typedef struct kerf_saved_face {
    uint32_t side;
    double points[3][3]; /* anticlockwise, seen from outside */
    double normal[3];    /* of unit length */
    kerf_side mapping;   /* with its material */
    const char *name;
    double numbers[KERF_MAX_FACE_NUMBERS]; /* contents, flags and value */
    uint32_t number_count;
} kerf_saved_face;

typedef struct kerf_saved_brush {
    const kerf_item *item;
    const kerf_source_brush *like;
    const kerf_solid *solid;  /* in the level's frame and grid */
    kerf_transform placement; /* that a reader gives the file's coordinates */
    uint32_t grid;            /* that a reader will snap them to */
    KERF_ARRAY(kerf_saved_face) faces;
} kerf_saved_brush;

/* points.c: sets the face's points and normal. */
bool kerf_map_choose_points(const kerf_map_writer *writer, const kerf_saved_brush *brush,
                            kerf_saved_face *face);

/* flags.c: sets each face's name and numbers, so that they give the brush its contents. */
bool kerf_map_choose_flags(const kerf_map_writer *writer, kerf_saved_brush *brush);

/* texture_write.c */
void kerf_map_write_standard(kerf_buffer *out, const kerf_saved_face *face);
void kerf_map_write_valve(kerf_buffer *out, const kerf_saved_face *face);
/* `origin` is that which Doom 3 adds to a point before it applies the matrix. */
void kerf_map_write_matrix(kerf_buffer *out, const kerf_saved_face *face, const double origin[3]);

/* If the Quake dialect cannot hold the face's texture, moves its points to where QuArK's extension
 * can, and returns the comment that says so. Otherwise returns "". */
const char *kerf_map_hold_shear(kerf_saved_face *face);

#endif
