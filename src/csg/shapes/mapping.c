/* Carries texture mappings between the frames of brushes and groups. */
#include "csg/shapes/mapping.h"

#include "base/vector.h"

/* A linear function is carried as the plane where it is zero, whose offset has the other sign. */
static void carry_function(const kerf_frame *frame, double function[4])
{
    function[3] = -function[3];
    kerf_frame_plane(frame, function);
    function[3] = -function[3];
}

void kerf_carry_mapping_by(const kerf_frame *frame, kerf_side *mapping)
{
    carry_function(frame, mapping->u);
    carry_function(frame, mapping->v);
}

void kerf_carry_mapping(const kerf_transform *transform, kerf_side *mapping)
{
    if (!kerf_transform_is_identity(transform)) {
        const kerf_frame frame = kerf_frame_of(transform);
        kerf_carry_mapping_by(&frame, mapping);
    }
}

/* Substitutes x' = turn (scale x) + position. */
static void carry_function_back(const kerf_frame *frame, double function[4])
{
    const double outer[3] = {function[0], function[1], function[2]};
    for (int k = 0; k < 3; k++) {
        const double column[3] = {frame->turn[0][k], frame->turn[1][k], frame->turn[2][k]};
        function[k] = dot3(outer, column) * frame->scale[k];
    }
    function[3] += dot3(outer, frame->position);
}

void kerf_carry_mapping_back(const kerf_transform *transform, kerf_side *mapping)
{
    const kerf_frame frame = kerf_frame_of(transform);
    carry_function_back(&frame, mapping->u);
    carry_function_back(&frame, mapping->v);
}
