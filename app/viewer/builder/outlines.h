/* Lines in the world, drawn over the picture and faint where the solid hides them. */
#ifndef KERF_VIEWER_OUTLINES_H
#define KERF_VIEWER_OUTLINES_H

#include "editor/markers.h"
#include "render/renderer.h"

enum { MAX_LINES = 16384 };

/* How far away cutters and the ground's grid have faded out. */
#define OUTLINE_METRES 60.0f

/* As outline.glsl has them. */
typedef enum line_kind { LINE_GROUND, LINE_CUTTER, LINE_SELECTED, LINE_MARKER } line_kind;

typedef struct outline {
    float from[3], to[3];
    uint8_t colour[3], kind;
} outline;

typedef struct outlines {
    instances strips;
    uint32_t count; /* any past the most are left out */
    outline lines[MAX_LINES];
} outlines;

/* It begins as all zero. Release its strips whatever the result. */
bool outlines_create(outlines *self, kerf_context *context);

void outlines_add_wireframe(outlines *to, const wireframe *shape, uint32_t colour, line_kind kind);
void outlines_add_marker(outlines *to, const marker *shown, uint32_t colour, line_kind kind);
void outlines_add_line(outlines *to, const double from[3], const double end[3], uint32_t colour,
                       line_kind kind);
void outlines_add_ground(outlines *to, const double eye[3], double metre);

/* By the camera and the depths of the renderer's last picture. It leaves `canvas` in use. */
void outlines_draw(const outlines *self, const renderer *painter, const target *canvas);

#endif
