/* How a texture lies on one face, in the numbers that a level designer knows. */
#ifndef KERF_EDITOR_ALIGNMENT_H
#define KERF_EDITOR_ALIGNMENT_H

#include "editor/editor.h"

typedef struct alignment {
    double shift[2];
    double scale[2];   /* the length of a texel or an image. A negative one mirrors */
    double degrees;    /* clockwise from upright */
    double skew;       /* how many more degrees the image's columns turn than its rows */
    bool is_in_texels; /* as the face is. Otherwise the shift and the scale count whole images */
} alignment;

/* False, with the cause in the context: it is no face of a convex brush. */
bool editor_find_alignment(editor *ed, uint32_t brush, uint32_t side, alignment *found);
/* Within a step. */
bool editor_align(editor *ed, uint32_t brush, uint32_t side, const alignment *wanted);

/* A step that makes one copy of the image span the face, at the angle that it has. */
bool editor_fit_texture(editor *ed, uint32_t brush, uint32_t side);

#endif
