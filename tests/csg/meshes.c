#include "meshes.h"

#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

#define PI 3.141592653589793

void soup_release(soup *mesh)
{
    free(mesh->triangles);
    *mesh = (soup){0};
}

void soup_add(soup *mesh, const double a[3], const double b[3], const double c[3])
{
    if (mesh->count == mesh->capacity) {
        mesh->capacity = 2 * mesh->capacity + 16;
        void *grown = realloc(mesh->triangles, mesh->capacity * sizeof *mesh->triangles);
        assert_non_null(grown);
        mesh->triangles = grown;
    }
    const double *const corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        memcpy(mesh->triangles[mesh->count][i], corners[i], sizeof(double[3]));
    }
    mesh->count++;
}

void soup_add_box(soup *mesh, const double low[3], const double high[3], int cuts,
                  uint32_t open_sides)
{
    for (int i = 0; i < 6 * cuts * cuts; i++) {
        const int side = i % 6, axis = side / 2, column = i / 6 % cuts, row = i / 6 / cuts;
        const int u = (axis + 2 - side % 2) % 3, v = 3 - axis - u;
        double at[4][3];
        for (int j = 0; j < 4; j++) {
            const int across = column + (j == 1 || j == 2), up = row + (j >= 2);
            at[j][axis] = side % 2 ? high[axis] : low[axis];
            at[j][u] = low[u] + (high[u] - low[u]) * across / cuts;
            at[j][v] = low[v] + (high[v] - low[v]) * up / cuts;
        }
        const uint32_t first = (mesh->count / 2 + mesh->count / 14) % 2; /* either diagonal */
        if (!(open_sides >> side & 1)) {
            soup_add(mesh, at[first], at[first + 1], at[first + 2]);
            soup_add(mesh, at[first], at[first + 2], at[(first + 3) % 4]);
        }
    }
}

static void point_of_ball(int rings, int ring, int step, double bumps, double at[3])
{
    const double down = PI * ring / rings, round = PI * (step % (2 * rings)) / rings;
    const double across = ring == 0 || ring == rings ? 0 : sin(down);
    const double radius = 1 + bumps * sin(5 * round) * sin(4 * down) * across;
    at[0] = radius * across * cos(round);
    at[1] = radius * across * sin(round);
    at[2] = radius * cos(down);
}

void soup_add_ball(soup *mesh, int rings, double bumps)
{
    for (int i = 0; i < 2 * rings * rings; i++) {
        const int ring = i / (2 * rings), step = i % (2 * rings);
        double at[4][3];
        for (int j = 0; j < 4; j++) {
            point_of_ball(rings, ring + (j == 1 || j == 2), step + (j >= 2), bumps, at[j]);
        }
        if (ring < rings - 1) {
            soup_add(mesh, at[0], at[1], at[2]);
        }
        if (ring > 0) {
            soup_add(mesh, at[0], at[2], at[3]);
        }
    }
}

void soup_turn_over(soup *mesh, uint32_t first)
{
    for (uint32_t i = first; i < mesh->count; i++) {
        double old[3];
        memcpy(old, mesh->triangles[i][1], sizeof old);
        memcpy(mesh->triangles[i][1], mesh->triangles[i][2], sizeof old);
        memcpy(mesh->triangles[i][2], old, sizeof old);
    }
}

kerf_model_desc soup_desc(const soup *mesh)
{
    return (kerf_model_desc){.precise_positions = (const double *)mesh->triangles,
                             .vertex_count = 3 * mesh->count,
                             .triangle_count = mesh->count};
}

kerf_model *model_of(const soup *mesh)
{
    const kerf_model_desc desc = soup_desc(mesh);
    kerf_model *model;
    assert_ok(kerf_model_create(NULL, &desc, &model));
    return model;
}

/* By the formula of Van Oosterom and Strackee. */
int soup_winding(const soup *mesh, const double point[3], double *nearest)
{
    double sum = 0;
    for (uint32_t i = 0; i < mesh->count; i++) {
        double p[3][3], lengths[3], across[3], edges[2][3], normal[3], outside = 0;
        for (int j = 0; j < 3; j++) {
            subtract3(p[j], mesh->triangles[i][j], point);
            lengths[j] = length3(p[j]);
            outside = fmax(outside, fmin(fmin(mesh->triangles[i][0][j], mesh->triangles[i][1][j]),
                                         mesh->triangles[i][2][j]) -
                                        point[j]);
            outside = fmax(outside,
                           point[j] - fmax(fmax(mesh->triangles[i][0][j], mesh->triangles[i][1][j]),
                                           mesh->triangles[i][2][j]));
        }
        cross3(across, p[1], p[2]);
        sum += 2 * atan2(dot3(p[0], across),
                         lengths[0] * lengths[1] * lengths[2] + dot3(p[0], p[1]) * lengths[2] +
                             dot3(p[1], p[2]) * lengths[0] + dot3(p[2], p[0]) * lengths[1]);
        subtract3(edges[0], p[1], p[0]);
        subtract3(edges[1], p[2], p[0]);
        cross3(normal, edges[0], edges[1]);
        *nearest = fmin(*nearest, fmax(outside, fabs(dot3(normal, p[0])) / length3(normal)));
    }
    return (int)lround(sum / (4 * PI));
}

/* A box with a side missing shares no edge with another, or its hole would be part of a larger. */
static void add_boxes(uint64_t *seed, bool is_open, soup *given, soup *meant)
{
    for (uint32_t left = is_open ? 2 : 1 + random_below(seed, 5); left > 0; left--) {
        double low[3], high[3];
        for (int k = 0; k < 3; k++) {
            low[k] = is_open ? left / 2.0 - 1.5 : random_below(seed, 4) / 2.0 - 1.5;
            high[k] = low[k] + 1 + random_below(seed, 2);
        }
        const int cuts = 1 + (int)random_below(seed, 2);
        for (uint32_t copies = !is_open && random_below(seed, 5) == 0 ? 2 : 1; copies > 0;
             copies--) {
            soup_add_box(given, low, high, cuts, is_open ? 1u << random_below(seed, 6) : 0);
            soup_add_box(meant, low, high, cuts, 0);
        }
    }
}

/* A ball of which some points have been pulled right through it, or far to one side. */
static void add_tangle(uint64_t *seed, soup *mesh)
{
    soup_add_ball(mesh, 4, 0.2);
    for (int moved = 0; moved < 3; moved++) {
        double from[3], to[3];
        memcpy(from, mesh->triangles[random_below(seed, mesh->count)][1], sizeof from);
        for (int k = 0; k < 3; k++) {
            to[k] = random_between(seed, -1.4, 1.4);
        }
        for (uint32_t i = 0; i < 3 * mesh->count; i++) {
            double *at = mesh->triangles[i / 3][i % 3];
            if (at[0] == from[0] && at[1] == from[1] && at[2] == from[2]) {
                memcpy(at, to, sizeof to);
            }
        }
    }
}

void random_soup(uint64_t *seed, soup_kind kind, soup *given, soup *meant)
{
    if (kind == VOXEL_HEAP || kind == OPEN_BOXES) {
        add_boxes(seed, kind == OPEN_BOXES, given, meant);
        return;
    }
    if (kind == INSIDE_OUT) {
        soup_add_box(meant, (const double[3]){-0.5, -0.5, 0}, (const double[3]){0.5, 0, 0.5}, 1, 0);
        soup_turn_over(meant, 0);
        soup_add_box(meant, (const double[3]){-1, -1, -1}, (const double[3]){1, 1, 1}, 4, 0);
    } else if (kind == TANGLE) {
        add_tangle(seed, meant);
    } else {
        soup_add_ball(meant, 7, 0.3);
    }
    for (uint32_t i = 0; i < meant->count; i++) {
        soup_add(given, meant->triangles[i][0], meant->triangles[i][1], meant->triangles[i][2]);
    }
    soup_turn_over(given, kind == INSIDE_OUT ? 0 : given->count);
}
