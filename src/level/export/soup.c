#include "level/export/soup.h"

#include <math.h>

void kerf_soup_release(const kerf_allocator *allocator, kerf_soup *soup)
{
    KERF_RELEASE(allocator, &soup->runs);
    KERF_RELEASE(allocator, &soup->absent);
    KERF_RELEASE(allocator, &soup->own_vertices);
    KERF_RELEASE(allocator, &soup->own_triangles);
}

/* Adding zero turns -0 into 0. */
static void place(const float from[3], const double origin[3], double scale, float to[3])
{
    for (int k = 0; k < 3; k++) {
        to[k] = (float)((from[k] - origin[k]) * scale) + 0.0f;
    }
}

/* ---- Adding ---- */

static bool continues_last_run(const kerf_soup *soup, const kerf_soup_run *run)
{
    if (soup->runs.count == 0) {
        return false;
    }
    const kerf_soup_run *last = &soup->runs.items[soup->runs.count - 1];
    if (!last->vertices || !run->vertices) {
        return last->vertices == run->vertices;
    }
    return last->vertices == run->vertices && last->material == run->material && !last->faces &&
           !run->faces && last->indices + 3 * (size_t)(soup->count - last->first) == run->indices;
}

static bool add_run(kerf_soup *soup, kerf_soup_run run, uint32_t count)
{
    if (count > UINT32_MAX - 32 - soup->count) {
        return false;
    }
    const uint32_t words = (soup->count + count + 31) / 32;
    run.first = soup->count;
    memcpy(run.origin, soup->origin, sizeof run.origin);
    if (!KERF_RESERVE(soup->allocator, &soup->absent, words) ||
        !(continues_last_run(soup, &run) || KERF_PUSH(soup->allocator, &soup->runs, run))) {
        return false;
    }
    while (soup->absent.count < words) {
        soup->absent.items[soup->absent.count++] = 0;
    }
    soup->count += count;
    return true;
}

bool kerf_soup_borrow_mesh(kerf_soup *soup, const kerf_mesh *mesh)
{
    const uint32_t first = soup->count;
    const kerf_soup_run run = {mesh->vertices, mesh->indices, .faces = mesh->triangles};
    if (mesh->triangle_count > 0 && !add_run(soup, run, mesh->triangle_count)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        kerf_soup_set_present(soup, first + i, !kerf_brush_is_none(mesh->triangles[i].brush));
    }
    return true;
}

bool kerf_soup_borrow_sheet_triangle(kerf_soup *soup, const kerf_vertex *vertices,
                                     const uint32_t indices[3], uint32_t material)
{
    return add_run(soup, (kerf_soup_run){vertices, indices, .material = material}, 1);
}

static bool add_own(kerf_soup *soup, kerf_own_triangle triangle)
{
    return add_run(soup, (kerf_soup_run){.first_own = soup->own_triangles.count}, 1) &&
           KERF_PUSH(soup->allocator, &soup->own_triangles, triangle);
}

bool kerf_soup_add_fragment(kerf_soup *soup, const kerf_fragment *fragment)
{
    const uint32_t base = soup->own_vertices.count;
    bool ok = true;
    for (size_t i = 0; ok && i < fragment->point_count; i++) {
        kerf_vertex vertex = {0};
        place(&fragment->points[3 * i], soup->origin, soup->scale, vertex.position);
        ok = KERF_PUSH(soup->allocator, &soup->own_vertices, vertex);
    }
    for (size_t i = 0; ok && i < fragment->triangle_count; i++) {
        const uint32_t *at = &fragment->indices[3 * i];
        ok = add_own(soup,
                     (kerf_own_triangle){.corners = {base + at[0], base + at[1], base + at[2]}});
    }
    return ok;
}

bool kerf_soup_add_triangle(kerf_soup *soup, const kerf_vertex corners[3], kerf_triangle face)
{
    const uint32_t base = soup->own_vertices.count;
    bool ok = true;
    for (int i = 0; ok && i < 3; i++) {
        ok = KERF_PUSH(soup->allocator, &soup->own_vertices, corners[i]);
    }
    return ok &&
           add_own(soup, (kerf_own_triangle){{base, base + 1, base + 2}, face.side, face.material});
}

/* ---- Reading ---- */

static const kerf_soup_run *run_of(const kerf_soup *soup, uint32_t triangle)
{
    KERF_ASSERT(triangle < soup->count);
    const kerf_soup_run *run = soup->runs.items;
    for (uint32_t count = soup->runs.count; count > 1; count -= count / 2) {
        run += run[count / 2].first <= triangle ? count / 2 : 0;
    }
    return run;
}

static const kerf_own_triangle *own_of(const kerf_soup *soup, const kerf_soup_run *run,
                                       uint32_t triangle)
{
    return &soup->own_triangles.items[run->first_own + (triangle - run->first)];
}

kerf_triangle kerf_soup_face(const kerf_soup *soup, uint32_t triangle)
{
    const kerf_soup_run *run = run_of(soup, triangle);
    if (!run->vertices) {
        const kerf_own_triangle *own = own_of(soup, run, triangle);
        return (kerf_triangle){.side = own->side, .material = own->material};
    }
    return run->faces ? run->faces[triangle - run->first]
                      : (kerf_triangle){.side = KERF_SHEET_SIDE, .material = run->material};
}

static void find_corners(const kerf_soup *soup, uint32_t triangle, const kerf_vertex *vertices[3],
                         float positions[3][3])
{
    const kerf_soup_run *run = run_of(soup, triangle);
    for (size_t i = 0; i < 3; i++) {
        if (run->vertices) {
            vertices[i] = &run->vertices[run->indices[3 * (size_t)(triangle - run->first) + i]];
            place(vertices[i]->position, run->origin, soup->scale, positions[i]);
        } else {
            vertices[i] = &soup->own_vertices.items[own_of(soup, run, triangle)->corners[i]];
            memcpy(positions[i], vertices[i]->position, sizeof positions[i]);
        }
    }
}

void kerf_soup_positions(const kerf_soup *soup, uint32_t triangle, float positions[3][3])
{
    const kerf_vertex *vertices[3];
    find_corners(soup, triangle, vertices, positions);
}

static void turn_y_up(float v[3])
{
    const float y = v[1];
    v[1] = v[2];
    v[2] = 0.0f - y;
}

static bool is_lower(const float a[3], const float b[3])
{
    return a[0] != b[0] ? a[0] < b[0] : a[1] != b[1] ? a[1] < b[1] : a[2] < b[2];
}

void kerf_soup_corners(const kerf_soup *soup, uint32_t triangle, bool is_y_up,
                       kerf_vertex corners[3])
{
    const kerf_vertex *vertices[3];
    float positions[3][3];
    find_corners(soup, triangle, vertices, positions);
    for (int i = 0; is_y_up && i < 3; i++) {
        turn_y_up(positions[i]);
    }
    int from = is_lower(positions[1], positions[0]);
    from = is_lower(positions[2], positions[from]) ? 2 : from;
    for (int i = 0; i < 3; i++, from = from == 2 ? 0 : from + 1) {
        const kerf_vertex *vertex = vertices[from];
        for (int k = 0; k < 3; k++) {
            corners[i].position[k] = positions[from][k];
            corners[i].normal[k] = vertex->normal[k] + 0.0f;
        }
        for (int k = 0; k < 2; k++) {
            corners[i].uv[k] = isfinite(vertex->uv[k]) ? vertex->uv[k] + 0.0f : 0;
        }
        if (is_y_up) {
            turn_y_up(corners[i].normal);
        }
    }
}
