#include "model.h"

#include "axes.h"

static void release_arrays(model *m)
{
    RELEASE(&m->positions);
    RELEASE(&m->normals);
    RELEASE(&m->uvs);
    RELEASE(&m->indices);
    RELEASE(&m->sides);
}

static void release(void *self)
{
    model *m = self;
    release_arrays(m);
    kerf_model_destroy(m->prepared);
}

static void copy_vectors(const float *godot, size_t count, float *kerf)
{
    for (size_t i = 0; i < 3 * count; i += 3) {
        kerf[i] = godot[i];
        kerf[i + 1] = -godot[i + 2];
        kerf[i + 2] = godot[i + 1];
    }
}

/* Each surface is one side of the brush. Any array but the first may be empty. */
static void add_surface(void *self, gd_arguments arguments, void *result)
{
    model *m = self;
    (void)result;
    const size_t count = gd_size(arguments[0], GD_TYPE(PACKED_VECTOR3_ARRAY)),
                 first = m->positions.count / 3;
    const float *uvs = gd_size(arguments[2], GD_TYPE(PACKED_VECTOR2_ARRAY)) == count
                           ? gd_elements(arguments[2], GD_TYPE(PACKED_VECTOR2_ARRAY))
                           : NULL;
    const int32_t *indices = gd_elements(arguments[3], GD_TYPE(PACKED_INT32_ARRAY));
    const size_t triangles =
        (indices ? gd_size(arguments[3], GD_TYPE(PACKED_INT32_ARRAY)) : count) / 3;
    m->has_failed = m->has_failed || first + count > (size_t)KERF_MAX_MODEL_VERTICES ||
                    m->sides.count + triangles > KERF_MAX_MODEL_TRIANGLES ||
                    !RESERVE(&m->positions, 3 * (first + count)) ||
                    !RESERVE(&m->normals, 3 * (first + count)) ||
                    !RESERVE(&m->uvs, 2 * (first + count)) ||
                    !RESERVE(&m->sides, m->sides.count + triangles) ||
                    !RESERVE(&m->indices, m->indices.count + 3 * triangles);
    if (m->has_failed) {
        return;
    }
    copy_vectors(gd_elements(arguments[0], GD_TYPE(PACKED_VECTOR3_ARRAY)), count,
                 m->positions.items + 3 * first);
    m->positions.count += 3 * count;
    if (gd_size(arguments[1], GD_TYPE(PACKED_VECTOR3_ARRAY)) == count) {
        copy_vectors(gd_elements(arguments[1], GD_TYPE(PACKED_VECTOR3_ARRAY)), count,
                     m->normals.items + 3 * first);
        m->normals.count += 3 * count;
    }
    m->has_uvs |= uvs != NULL;
    for (size_t i = 0; i < 2 * count; i++) {
        m->uvs.items[m->uvs.count++] = uvs ? uvs[i] : 0;
    }
    for (size_t i = 0; i < 3 * triangles; i++) {
        const size_t corner = i / 3 * 3 + 2 - i % 3; /* Godot's front faces run clockwise */
        const size_t index = indices ? (uint32_t)indices[corner] : corner;
        m->indices.items[m->indices.count++] =
            index < count ? (uint32_t)(first + index) : UINT32_MAX;
    }
    for (size_t i = 0; i < triangles; i++) {
        m->sides.items[m->sides.count++] = m->surface_count;
    }
    m->surface_count++;
}

/* Returns what is wrong, or nothing. */
static void finish(void *self, gd_arguments arguments, void *result)
{
    model *m = self;
    const kerf_model_desc desc = {
        m->positions.items,
        .normals = m->normals.count == m->positions.count ? m->normals.items : NULL,
        .uvs = m->has_uvs ? m->uvs.items : NULL,
        .vertex_count = (uint32_t)(m->positions.count / 3),
        .indices = m->indices.items,
        .sides = m->sides.items,
        .triangle_count = (uint32_t)m->sides.count,
        .is_on_grid = gd_bool(arguments[0])};
    const kerf_status status =
        m->prepared     ? KERF_OK
        : m->has_failed ? KERF_TOO_LARGE
        : m->sides.count == 0
            ? KERF_EMPTY_BRUSH
            : kerf_model_create(&(kerf_world_options){.allocator = counted_allocator}, &desc,
                                &m->prepared);
    release_arrays(m);
    gd_return_text(result, status == KERF_OK ? "" : kerf_status_text(status));
}

static const gd_method methods[] = {{"void", "add_surface",
                                     "PackedVector3Array positions, PackedVector3Array normals, "
                                     "PackedVector2Array uvs, PackedInt32Array indices",
                                     add_surface},
                                    {"String", "finish", "bool is_on_grid", finish},
                                    {0}};

const gd_class model_class = {"KerfModel", "RefCounted", sizeof(model), methods,
                              .release = release};
