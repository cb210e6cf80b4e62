/* Takes a body, and gives a box that fits it closely however it lies. */
#ifndef KERF_VIEWER_FITTED_BOX_H
#define KERF_VIEWER_FITTED_BOX_H

#include <kerf/body.h>

typedef struct fitted_box {
    double axes[3][3]; /* of length 1, and right-handed */
    double sides[3];
    double middle[3]; /* from the centre of mass */
} fitted_box;

fitted_box fitted_box_of(const kerf_body *solid);

#endif
