#include "level/export/true_faces.h"

/* Mending never asks for more than that a triangle be within 45 degrees of its true face. */
#define STRICTEST_COSINE 0.7

kerf_true_faces kerf_true_faces_begin(const kerf_allocator *allocator, const kerf_world *world)
{
    return (kerf_true_faces){world, .brushes = {allocator, .key_words = 1}};
}

void kerf_true_faces_end(kerf_true_faces *faces)
{
    KERF_RELEASE(faces->brushes.allocator, &faces->sides);
    KERF_RELEASE(faces->brushes.allocator, &faces->normals);
    kerf_numbering_release(&faces->brushes);
}

static kerf_true_face face_along(const double direction[3])
{
    kerf_true_face face = {0};
    const double length = length3(direction);
    for (int k = 0; isnormal(length) && k < 3; k++) {
        face.normal[k] = (float)(direction[k] / length);
    }
    return face;
}

/* Where the normals along the axes of a brush's parent point in the world, but for a factor. Each
 * group's matrix of cofactors carries them. */
static void carry_axes(const kerf_world *world, kerf_brush brush, double axes[3][3])
{
    for (int i = 0; i < 9; i++) {
        axes[i / 3][i % 3] = i / 3 == i % 3;
    }
    kerf_brush_desc group;
    for (brush = kerf_brush_parent(world, brush);
         !kerf_brush_is_none(brush) && kerf_brush_describe(world, brush, &group) == KERF_OK;
         brush = kerf_brush_parent(world, brush)) {
        const kerf_matrix matrix = kerf_transform_to_matrix(&group.transform);
        double cofactors[3][3], old[3][3];
        memcpy(old, axes, sizeof old);
        for (int k = 0; k < 3; k++) {
            cross3(cofactors[k], matrix.axes[(k + 1) % 3], matrix.axes[(k + 2) % 3]);
        }
        for (int i = 0; i < 9; i++) {
            const double column[3] = {cofactors[0][i % 3], cofactors[1][i % 3],
                                      cofactors[2][i % 3]};
            axes[i / 3][i % 3] = dot3(old[i / 3], column);
        }
    }
}

/* Each normal is right but for its sign. It adds none for a model. */
static bool add_sides(kerf_true_faces *faces, kerf_brush brush)
{
    const kerf_allocator *allocator = faces->brushes.allocator;
    const kerf_world_options options = {*allocator, .grid = kerf_world_grid(faces->world)};
    kerf_brush_desc desc;
    if (kerf_brush_describe(faces->world, brush, &desc) != KERF_OK || desc.shape == KERF_MODEL) {
        return true;
    }
    kerf_polyhedron *polyhedron;
    const kerf_status status = kerf_polyhedron_create(&options, &desc, &polyhedron);
    if (status != KERF_OK) {
        return status != KERF_NO_MEMORY;
    }
    double axes[3][3];
    carry_axes(faces->world, brush, axes);
    bool ok = true;
    for (uint32_t side = 0; ok && side < polyhedron->side_count; side++) {
        const double *plane = polyhedron->planes[side];
        double normal[3];
        for (int k = 0; k < 3; k++) {
            normal[k] = plane[0] * axes[0][k] + plane[1] * axes[1][k] + plane[2] * axes[2][k];
        }
        ok = KERF_PUSH(allocator, &faces->normals, face_along(normal));
    }
    kerf_polyhedron_destroy(polyhedron);
    return ok;
}

static bool find_sides(kerf_true_faces *faces, kerf_brush brush, kerf_range *sides)
{
    bool is_new;
    const uint32_t number = kerf_numbering_add(&faces->brushes, &brush.slot, &is_new);
    const uint32_t first = faces->normals.count;
    if (number == KERF_NO_NUMBER ||
        (is_new && !(add_sides(faces, brush) &&
                     KERF_PUSH(faces->brushes.allocator, &faces->sides,
                               (kerf_range){first, faces->normals.count - first})))) {
        return false;
    }
    *sides = faces->sides.items[number];
    return true;
}

/* The sine of the widest angle between the face's normal and a corner's. It is doubled, since
 * mending may give the triangle the corner of a neighbour. */
static float find_least_cosine(const kerf_true_face *face, const kerf_vertex corners[3])
{
    static const float zero[3] = {0};
    double sine = 0;
    for (int i = 0; i < 3; i++) {
        double across[3];
        triangle_normal(across, zero, face->normal, corners[i].normal);
        sine = fmax(sine, length3(across));
    }
    return (float)fmin(2 * sine, STRICTEST_COSINE);
}

bool kerf_find_true_face(kerf_true_faces *faces, kerf_triangle triangle,
                         const kerf_vertex corners[3], const kerf_triangle_shape *shape,
                         kerf_true_face *face)
{
    kerf_range sides = {0};
    if (!kerf_brush_is_none(triangle.brush) && !find_sides(faces, triangle.brush, &sides)) {
        return false;
    }
    double shading[3];
    for (int k = 0; k < 3; k++) {
        shading[k] = (double)corners[0].normal[k] + corners[1].normal[k] + corners[2].normal[k];
    }
    if (triangle.side >= sides.count) {
        *face = face_along(kerf_is_sliver(shape) ? shading : shape->normal);
    } else {
        /* The kernel's smooth normals never point into the solid, so they give the sign. */
        *face = faces->normals.items[sides.first + triangle.side];
        const double normal[3] = {face->normal[0], face->normal[1], face->normal[2]};
        for (int k = 0; k < 3 && dot3(shading, normal) < 0; k++) {
            face->normal[k] = -face->normal[k];
        }
        face->is_convex_side = true;
    }
    face->least_cosine = find_least_cosine(face, corners);
    return true;
}
