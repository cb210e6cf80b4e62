/* KerfModel: a mesh that has been prepared as an operand. It is in metres, with Kerf's axes. */
#ifndef KERF_GODOT_MODEL_H
#define KERF_GODOT_MODEL_H

#include "allocator.h"
#include "classes.h"

#include <kerf/model.h>

typedef struct model {
    kerf_model *prepared; /* NULL until it is finished */
    ARRAY(float) positions;
    ARRAY(float) normals;
    ARRAY(float) uvs;
    ARRAY(uint32_t) indices;
    ARRAY(uint32_t) sides;
    uint32_t surface_count;
    bool has_uvs, has_failed;
} model;

extern const gd_class model_class;

#endif
