/* Maps of space, to work out in the world what a brush's own transform should become. */
#ifndef KERF_EDITOR_AFFINE_H
#define KERF_EDITOR_AFFINE_H

#include "level/document/document.h"

/* x' = the sum of x[k] axes[k], plus origin. */
typedef struct affine {
    double axes[3][3], origin[3];
} affine;

#define AFFINE_IDENTITY ((affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}})

affine affine_of(const kerf_transform *transform);
/* From an item's own frame to the world. */
affine affine_of_item(const kerf_item *item);

affine affine_shift(const double by[3]);
affine affine_turn(int axis, double degrees, const double pivot[3]);
/* Along one axis, leaving the coordinate `fixed` where it is. */
affine affine_stretch(int axis, double factor, double fixed);

/* First `inner`, and then `outer`. */
affine affine_after(affine outer, affine inner);
affine affine_inverse(affine map);

/* Both work in place. A plane is ax + by + cz <= d, and comes out with a unit normal. */
void affine_point(const affine *map, double point[3]);
void affine_plane(const affine *map, double plane[4]);

/* Makes `transform` equal to the map, leaving alone the parts that are so already. False: the map
 * shears, which no transform can. */
bool affine_to_transform(affine map, kerf_transform *transform);

/* Takes off what arithmetic has added to a number that a person would type. */
double tidy(double value);

#endif
