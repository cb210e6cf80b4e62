/* The table of shapes. The kernel's checks, the scene format and Builder all ask it which fields a
 * shape has. docs/how-it-works.md lists the steps to add one. */
#include <kerf/csg.h>

static const kerf_shape_info shapes[] = {
    [KERF_BOX] = {"box", .has_size = true},
    [KERF_WEDGE] = {"wedge", .has_size = true},
    [KERF_CYLINDER] = {"cylinder", .has_radius = true, .has_height = true},
    [KERF_CONE] = {"cone", .has_radius = true, .has_height = true},
    [KERF_SPHERE] = {"sphere", .has_radius = true},
    [KERF_HULL] = {"hull", .values_each = 3},
    [KERF_PLANES] = {"planes", .values_each = 4},
    [KERF_FACES] = {"faces", .values_each = 9},
    [KERF_GROUP] = {.name = "group"},
    [KERF_MODEL] = {"mesh", .has_model = true}};

_Static_assert(sizeof shapes / sizeof *shapes == KERF_SHAPE_COUNT, "each shape has a row");

kerf_shape_info kerf_shape_describe(kerf_shape shape)
{
    return (unsigned)shape < KERF_SHAPE_COUNT ? shapes[shape] : (kerf_shape_info){0};
}
