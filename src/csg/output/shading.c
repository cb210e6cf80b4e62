/* A normal is carried into the world by the inverse transpose of the placement. A smooth normal is
 * the mean of the normals of the faces around a point, weighted by their angles there (Thürmer and
 * Wüthrich, "Computing vertex normals from polygonal facets", 1998), so it does not depend on how a
 * flat face was triangulated. Within a triangle, values are interpolated barycentrically. */
#include "csg/output/shading.h"

#include "base/vector.h"
#include "csg/model/hierarchy.h"
#include "csg/shapes/frame.h"
#include "csg/shapes/mapping.h"

void kerf_shader_start(kerf_shader *shader, const kerf_brushes *brushes,
                       const kerf_tree_node *brush)
{
    shader->brush = brush;
    shader->is_reversed = kerf_tree_is_negative(brush, NULL);
    shader->placement = brush->solid->placement;
    kerf_unpack_desc(brush->desc, &shader->desc);
    shader->is_moved =
        shader->desc.side_count > 0 &&
        (brush->parent->parent || !kerf_transform_is_identity(&shader->desc.transform));
    if (!shader->placement) {
        return;
    }
    /* The cap of a cutter is the bottom of a hole, which must not be left open. */
    const bool shows_caps = shader->is_reversed || brushes->is_all_solid || brush->op != KERF_ADD;
    const double smooth = kerf_smooth_of(brush);
    shader->draws_caps = shows_caps || brushes->cap_bits != 0 || brushes->is_body;
    shader->cap_bits = shows_caps ? 0 : brushes->cap_bits;
    shader->uses_normals = smooth == 0 && shader->placement->model->info.has_normals;
    shader->smooth_cosine = 2;
    if (smooth > 0) {
        double sine;
        kerf_sin_cos(KERF_MIN(smooth, 180), &sine, &shader->smooth_cosine);
    }
}

static bool is_cap(const kerf_model *model, uint32_t triangle)
{
    return model->triangles.items[triangle].rank < KERF_FIRST_GIVEN_RANK;
}

kerf_triangle kerf_triangle_source(const kerf_shader *shader, uint32_t triangle, bool is_sheet)
{
    const kerf_model *model = shader->placement->model;
    const uint32_t side = model->triangles.items[triangle].side;
    return (kerf_triangle){shader->brush->id, side | (is_sheet ? KERF_SHEET_SIDE : 0),
                           kerf_side_material(&shader->desc, side) |
                               (is_cap(model, triangle) ? shader->cap_bits : 0)};
}

static bool has_own_uvs(const kerf_shader *shader, uint32_t triangle)
{
    const kerf_model *model = shader->placement->model;
    return model->info.has_uvs && !is_cap(model, triangle) &&
           !kerf_has_mapping(&shader->desc, model->triangles.items[triangle].side);
}

bool kerf_has_own_vertices(const kerf_shader *shader, uint32_t triangle)
{
    return shader->uses_normals && has_own_uvs(shader, triangle);
}

/* ---- Normals ---- */

/* Of length 1, or all zero. It is not yet reversed. */
static void carry_normal(const kerf_placement *placement, const double own[3], double normal[3])
{
    for (int k = 0; k < 3; k++) {
        normal[k] = placement->inverse[0][k] * own[0] + placement->inverse[1][k] * own[1] +
                    placement->inverse[2][k] * own[2];
    }
    const double length = length3(normal), scale = length > 0 ? 1 / length : 0;
    for (int k = 0; k < 3; k++) {
        normal[k] *= scale;
    }
}

static void face_normal(const kerf_placement *placement, uint32_t triangle, double normal[3])
{
    double own[3];
    kerf_model_normal(placement->model, triangle, own);
    carry_normal(placement, own, normal);
}

static void store_normal(const double normal[3], double scale, kerf_vertex *vertex)
{
    for (int k = 0; k < 3; k++) {
        vertex->normal[k] = (float)(normal[k] * scale + 0.0);
    }
}

/* A model that was inside out may have had its normals either way. */
static void give_own_normal(const kerf_shader *shader, uint32_t triangle, int corner,
                            kerf_vertex *vertex)
{
    const kerf_model *model = shader->placement->model;
    const float *given =
        &model->normals.items[3 * (size_t)model->triangles.items[triangle].vertices[corner]];
    double normal[3], face[3];
    bool is_reversed = shader->is_reversed;
    carry_normal(shader->placement, (const double[3]){given[0], given[1], given[2]}, normal);
    if (dot3(normal, normal) == 0) {
        face_normal(shader->placement, triangle, normal);
    } else if (model->info.repairs.was_inside_out) {
        face_normal(shader->placement, triangle, face);
        is_reversed ^= dot3(normal, face) < 0;
    }
    store_normal(normal, is_reversed ? -1 : 1, vertex);
}

/* The angle of a triangle at one of its points, or 0 if it has no such corner. */
static double angle_at(const kerf_model *model, uint32_t triangle, uint32_t point)
{
    const uint32_t *points = model->triangles.items[triangle].points;
    const int corner = points[0] == point ? 0 : points[1] == point ? 1 : 2;
    if (points[corner] != point) {
        return 0;
    }
    double edges[2][3];
    for (int i = 0; i < 6; i++) {
        edges[i / 3][i % 3] =
            (double)kerf_model_corner(model, triangle, (corner + 1 + i / 3) % 3)[i % 3] -
            kerf_model_corner(model, triangle, corner)[i % 3];
    }
    return kerf_angle_between(edges[0], edges[1]);
}

static void give_smooth_normal(const kerf_shader *shader, uint32_t triangle, int corner,
                               const double face[3], kerf_vertex *vertex)
{
    const kerf_model *model = shader->placement->model;
    const uint32_t point = model->triangles.items[triangle].points[corner];
    const int32_t *at = model->points.items[point].at;
    double sum[3] = {0}, normal[3];
    kerf_model_search search;
    kerf_search_start(&search, model, &(kerf_box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}},
                      KERF_TRIANGLE_LEVEL);
    for (uint32_t other; (other = kerf_search_next(&search)) != KERF_NONE;) {
        const double weight = is_cap(model, other) ? 0 : angle_at(model, other, point);
        if (weight > 0) {
            face_normal(shader->placement, other, normal);
            const bool is_shared = other == triangle || dot3(normal, face) > shader->smooth_cosine;
            for (int k = 0; k < 3 && is_shared; k++) {
                sum[k] += normal[k] * weight;
            }
        }
    }
    const bool is_useful = dot3(sum, face) > 0;
    store_normal(is_useful ? sum : face,
                 (shader->is_reversed ? -1 : 1) / (is_useful ? length3(sum) : 1), vertex);
}

/* ---- Corners ---- */

static void give_own_uv(const kerf_model *model, uint32_t triangle, int corner, kerf_vertex *vertex)
{
    memcpy(vertex->uv,
           &model->uvs.items[2 * (size_t)model->triangles.items[triangle].vertices[corner]],
           sizeof vertex->uv);
}

void kerf_shade_own_vertex(const kerf_shader *shader, uint32_t triangle, int corner,
                           kerf_vertex *vertex)
{
    KERF_ASSERT(kerf_has_own_vertices(shader, triangle));
    give_own_normal(shader, triangle, corner, vertex);
    give_own_uv(shader->placement->model, triangle, corner, vertex);
}

static void give_normals(const kerf_shader *shader, uint32_t triangle, const double face[3],
                         kerf_vertex corners[3])
{
    const bool is_flat = is_cap(shader->placement->model, triangle) ||
                         (!shader->uses_normals && shader->smooth_cosine >= 1);
    kerf_vertex flat;
    store_normal(face, shader->is_reversed ? -1 : 1, &flat);
    for (int i = 0; i < 3; i++) {
        if (is_flat) {
            memcpy(corners[i].normal, flat.normal, sizeof flat.normal);
        } else if (shader->uses_normals) {
            give_own_normal(shader, triangle, i, &corners[i]);
        } else {
            give_smooth_normal(shader, triangle, i, face, &corners[i]);
        }
    }
}

/* As kerf_default_mapping. An axis must lead by more than noise, or the triangles of one face could
 * be projected along different ones. */
static void project(const double face[3], bool is_reversed, kerf_vertex corners[3])
{
    const double x = fabs(face[0]), y = fabs(face[1]), z = fabs(face[2]) + 0x1p-16;
    const int axis = z >= x && z >= y ? 2 : x + 0x1p-16 < y;
    const kerf_projection_axes p = kerf_project_along(axis, (face[axis] > 0) != is_reversed);
    for (int i = 0; i < 3; i++) {
        kerf_project_vertex(p, &corners[i]);
    }
}

void kerf_shade_corners(const kerf_shader *shader, uint32_t triangle, kerf_vertex corners[3])
{
    const kerf_model *model = shader->placement->model;
    const uint32_t side = model->triangles.items[triangle].side;
    double face[3];
    face_normal(shader->placement, triangle, face);
    give_normals(shader, triangle, face, corners);
    if (kerf_has_mapping(&shader->desc, side)) {
        const kerf_side mapping =
            kerf_shown_side(shader->brush, &shader->desc, side, NULL, shader->is_reversed);
        for (int i = 0; i < 3; i++) {
            kerf_map_vertex(&mapping, &corners[i]);
        }
    } else if (has_own_uvs(shader, triangle)) {
        for (int i = 0; i < 3; i++) {
            give_own_uv(model, triangle, i, &corners[i]);
        }
    } else {
        project(face, shader->is_reversed, corners);
    }
}

/* Rounding can put a point a little outside a thin triangle, so no weight may be negative. */
void kerf_shade_within(const kerf_vertex corners[3], kerf_axes axes, kerf_vertex *vertex)
{
    const float *at = vertex->position;
    double weights[3], total = 0, turn = 0;
    for (int i = 0; i < 3; i++) {
        if (same_point(at, corners[i].position)) {
            *vertex = corners[i];
            return;
        }
        const float *a = corners[(i + 1) % 3].position, *b = corners[(i + 2) % 3].position;
        weights[i] = ((double)a[axes.u] - at[axes.u]) * ((double)b[axes.v] - at[axes.v]) -
                     ((double)a[axes.v] - at[axes.v]) * ((double)b[axes.u] - at[axes.u]);
        turn += weights[i];
    }
    double normal[3] = {0}, uv[2] = {0};
    for (int i = 0; i < 3; i++) {
        const double weight = turn == 0 ? 1 : fmax(turn > 0 ? weights[i] : -weights[i], 0);
        total += weight;
        for (int k = 0; k < 3; k++) {
            normal[k] += weight * corners[i].normal[k];
        }
        uv[0] += weight * corners[i].uv[0];
        uv[1] += weight * corners[i].uv[1];
    }
    vertex->uv[0] = (float)(uv[0] / total);
    vertex->uv[1] = (float)(uv[1] / total);
    if (length3(normal) == 0 || (same_point(corners[0].normal, corners[1].normal) &&
                                 same_point(corners[0].normal, corners[2].normal))) {
        memcpy(vertex->normal, corners[0].normal, sizeof vertex->normal);
    } else {
        store_normal(normal, 1 / length3(normal), vertex);
    }
}
