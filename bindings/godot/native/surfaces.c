#include "surfaces.h"

#include "axes.h"
#include "engine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define THINNEST_COLLIDER 0.002 /* metres */

/* Mesh.ArrayType */
enum { ARRAY_VERTEX, ARRAY_NORMAL, ARRAY_TANGENT, ARRAY_TEX_UV = 4, ARRAY_INDEX = 12, ARRAY_MAX };

typedef struct surface {
    float (*positions)[3], (*normals)[3], (*tangents)[4], (*uvs)[2];
    int32_t *indices;
} surface;

typedef struct converter {
    const triangle_soup *soup;
    double unit;
    const double *origin;
    ARRAY(int32_t) numbers;  /* of each vertex in the present surface, or -1 */
    ARRAY(uint32_t) sources; /* the other way round */
} converter;

void soup_add(triangle_soup *soup, const kerf_mesh *mesh)
{
    const size_t first = soup->vertices.count, triangles = soup->order.count + mesh->triangle_count;
    soup->has_failed = soup->has_failed || !RESERVE(&soup->vertices, first + mesh->vertex_count) ||
                       !RESERVE(&soup->indices, 3 * triangles) || !RESERVE(&soup->order, triangles);
    if (soup->has_failed || mesh->triangle_count == 0) {
        return;
    }
    memcpy(soup->vertices.items + first, mesh->vertices,
           mesh->vertex_count * sizeof *mesh->vertices);
    soup->vertices.count += mesh->vertex_count;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint64_t material = mesh->triangles[i].material;
        if (kerf_brush_is_none(mesh->triangles[i].brush)) {
            continue;
        }
        soup->order.items[soup->order.count++] = material << 32 | soup->indices.count / 3;
        for (size_t k = 0; k < 3; k++) { /* Godot's front faces run clockwise */
            const size_t corner = material & MATERIAL_FLIPPED ? k : 2 - k;
            soup->indices.items[soup->indices.count++] =
                (uint32_t)(first + mesh->indices[3 * i + corner]);
        }
    }
}

static void place(const float kerf[3], double unit, const double origin[3], float godot[3])
{
    to_godot((const double[3]){kerf[0] - origin[0], kerf[1] - origin[1], kerf[2] - origin[2]}, unit,
             godot);
}

static const uint32_t *corners_of(const triangle_soup *soup, size_t place_in_order)
{
    return soup->indices.items + 3 * (size_t)(uint32_t)soup->order.items[place_in_order];
}

/* ---- Surfaces ---- */

/* The direction in which u grows, made perpendicular to each corner's normal. A vertex belongs to
 * one face, whose mapping is affine, so any of its triangles will do. */
static void set_tangents(const surface *s, const int32_t corners[3])
{
    float edges[2][3], uv[2][2], right[3], up[3];
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < 3; k++) {
            edges[i][k] = s->positions[corners[i + 1]][k] - s->positions[corners[0]][k];
            uv[i][k % 2] = s->uvs[corners[i + 1]][k % 2] - s->uvs[corners[0]][k % 2];
        }
    }
    const float sign = uv[0][0] * uv[1][1] < uv[0][1] * uv[1][0] ? -1.0f : 1.0f;
    for (int k = 0; k < 3; k++) {
        right[k] = sign * (edges[0][k] * uv[1][1] - edges[1][k] * uv[0][1]);
        up[k] = sign * (edges[0][k] * uv[1][0] - edges[1][k] * uv[0][0]);
    }
    for (int i = 0; i < 3; i++) {
        const float *n = s->normals[corners[i]];
        const float height = right[0] * n[0] + right[1] * n[1] + right[2] * n[2];
        const float t[3] = {right[0] - height * n[0], right[1] - height * n[1],
                            right[2] - height * n[2]};
        const float length = sqrtf(t[0] * t[0] + t[1] * t[1] + t[2] * t[2]);
        const float handedness = (n[1] * t[2] - n[2] * t[1]) * up[0] +
                                 (n[2] * t[0] - n[0] * t[2]) * up[1] +
                                 (n[0] * t[1] - n[1] * t[0]) * up[2];
        if (length > 0) {
            memcpy(s->tangents[corners[i]],
                   (const float[4]){t[0] / length, t[1] / length, t[2] / length,
                                    handedness < 0 ? -1.0f : 1.0f},
                   sizeof *s->tangents);
        }
    }
}

static void fill_vertices(const converter *c, uint32_t material, const surface *s)
{
    const float uv_scale = material & MATERIAL_PER_METRE ? (float)c->unit : 1;
    for (size_t i = 0; i < c->sources.count; i++) {
        const kerf_vertex *vertex = &c->soup->vertices.items[c->sources.items[i]];
        place(vertex->position, c->unit, c->origin, s->positions[i]);
        floats_to_godot(vertex->normal, material & MATERIAL_FLIPPED ? -1 : 1, s->normals[i]);
        memcpy(s->tangents[i], (const float[4]){1, 0, 0, 1}, sizeof *s->tangents);
        s->uvs[i][0] = vertex->uv[0] * uv_scale;
        s->uvs[i][1] = vertex->uv[1] * uv_scale;
        c->numbers.items[c->sources.items[i]] = -1;
    }
}

static void add_surface(converter *c, size_t first, size_t count, void *slot)
{
    gd_storage *arrays = gd_make_array(slot, GD_TYPE(ARRAY), ARRAY_MAX);
    surface s = {.indices = arrays ? gd_make_array(&arrays[ARRAY_INDEX],
                                                   GD_TYPE(PACKED_INT32_ARRAY), 3 * count)
                                   : NULL};
    if (!s.indices) {
        return;
    }
    c->sources.count = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        const uint32_t source = corners_of(c->soup, first + i / 3)[i % 3];
        if (c->numbers.items[source] < 0) {
            c->numbers.items[source] = (int32_t)c->sources.count;
            c->sources.items[c->sources.count++] = source;
        }
        s.indices[i] = c->numbers.items[source];
    }
    s.positions =
        gd_make_array(&arrays[ARRAY_VERTEX], GD_TYPE(PACKED_VECTOR3_ARRAY), c->sources.count);
    s.normals =
        gd_make_array(&arrays[ARRAY_NORMAL], GD_TYPE(PACKED_VECTOR3_ARRAY), c->sources.count);
    s.tangents =
        gd_make_array(&arrays[ARRAY_TANGENT], GD_TYPE(PACKED_FLOAT32_ARRAY), 4 * c->sources.count);
    s.uvs = gd_make_array(&arrays[ARRAY_TEX_UV], GD_TYPE(PACKED_VECTOR2_ARRAY), c->sources.count);
    if (s.positions && s.normals && s.tangents && s.uvs) {
        fill_vertices(c, (uint32_t)(c->soup->order.items[first] >> 32), &s);
        for (size_t i = 0; i < count; i++) {
            set_tangents(&s, s.indices + 3 * i);
        }
    }
}

static int compare_keys(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void add_surfaces(converter *c, void *materials, void *surfaces)
{
    uint64_t *order = c->soup->order.items;
    const size_t count = c->soup->order.count, vertices = c->soup->vertices.count;
    if (count == 0 || !RESERVE(&c->numbers, vertices) || !RESERVE(&c->sources, vertices)) {
        return;
    }
    memset(c->numbers.items, -1, vertices * sizeof *c->numbers.items);
    qsort(order, count, sizeof *order, compare_keys);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint32_t material = (uint32_t)(order[first] >> 32);
        while (end < count && order[end] >> 32 == material) {
            end++;
        }
        if (!(material & KERF_MATERIAL_HIDDEN)) {
            gd_set_int(gd_append(materials), material);
            add_surface(c, first, end - first, gd_append(surfaces));
        }
    }
}

/* ---- Colliders ---- */

static void add_faces(const converter *c, void *faces)
{
    const triangle_soup *soup = c->soup;
    float(*corners)[3] = gd_resize(faces, GD_TYPE(PACKED_VECTOR3_ARRAY), 3 * soup->order.count);
    size_t count = 0;
    for (size_t i = 0; corners && i < 3 * soup->order.count; i++) {
        if (!(soup->order.items[i / 3] >> 32 & MATERIAL_PASSABLE)) {
            place(soup->vertices.items[corners_of(soup, i / 3)[i % 3]].position, c->unit, c->origin,
                  corners[count++]);
        }
    }
    gd_resize(faces, GD_TYPE(PACKED_VECTOR3_ARRAY), count);
}

/* An AABB is its lowest corner and its size. */
static void set_bounds(void *slot, const void *faces)
{
    const float *corners = gd_elements(faces, GD_TYPE(PACKED_VECTOR3_ARRAY));
    const size_t count = gd_size(faces, GD_TYPE(PACKED_VECTOR3_ARRAY));
    float box[2][3] = {{0}};
    for (size_t axis = 0; count > 0 && axis < 3; axis++) {
        float low = corners[axis], high = low;
        for (size_t i = 1; i < count; i++) {
            const float value = corners[3 * i + axis];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        box[0][axis] = low;
        box[1][axis] = high - low;
    }
    gd_set(slot, GD_TYPE(AABB), box);
}

void soup_convert(triangle_soup *soup, double unit, const double origin[3], bool has_faces,
                  void *dictionary)
{
    converter c = {soup, unit, .origin = origin};
    add_surfaces(&c, gd_make(gd_entry(dictionary, "materials"), GD_TYPE(ARRAY)),
                 gd_make(gd_entry(dictionary, "surfaces"), GD_TYPE(ARRAY)));
    void *faces = gd_make(gd_entry(dictionary, "faces"), GD_TYPE(PACKED_VECTOR3_ARRAY));
    if (has_faces) {
        add_faces(&c, faces);
        set_bounds(gd_entry(dictionary, "face_bounds"), faces);
    }
    RELEASE(&c.numbers);
    RELEASE(&c.sources);
    RELEASE(&soup->vertices);
    RELEASE(&soup->indices);
    RELEASE(&soup->order);
}

/* A convex solid is about as thick as three times its volume over its area. */
static double thickness_of(const kerf_fragment *fragment)
{
    double area = 0;
    for (size_t i = 0; i < 3 * (size_t)fragment->triangle_count; i += 3) {
        const float *a = fragment->points + 3 * (size_t)fragment->indices[i];
        double edges[2][3], square = 0;
        for (size_t j = 0; j < 6; j++) {
            edges[j / 3][j % 3] =
                fragment->points[3 * (size_t)fragment->indices[i + 1 + j / 3] + j % 3] - a[j % 3];
        }
        for (int k = 0; k < 3; k++) {
            const double part =
                edges[0][k] * edges[1][(k + 1) % 3] - edges[0][(k + 1) % 3] * edges[1][k];
            square += part * part;
        }
        area += sqrt(square) / 2;
    }
    return 3 * fragment->volume / area;
}

void convert_fragments(const kerf_fragment *const *fragments, uint32_t count, double unit,
                       const double origin[3], void *array)
{
    for (uint32_t i = 0; i < count; i++) {
        const kerf_fragment *fragment = fragments[i];
        float(*points)[3] = thickness_of(fragment) * unit >= THINNEST_COLLIDER
                                ? gd_make_array(gd_append(array), GD_TYPE(PACKED_VECTOR3_ARRAY),
                                                fragment->point_count)
                                : NULL;
        for (size_t j = 0; points && j < fragment->point_count; j++) {
            place(fragment->points + 3 * j, unit, origin, points[j]);
        }
    }
}
