#include "brushes.h"

#include "base/vector.h"
#include "level/document/document.h"
#include "text/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *allocate(size_t count, size_t size)
{
    void *block = calloc(KERF_MAX(count, 1), size);
    if (!block) {
        fputs("kerf-manifold: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return block;
}

/* ---- Bounds ---- */

static void enclose(brush *item, const double low[3], const double high[3])
{
    for (int k = 0; k < 3; k++) {
        item->low[k] = fmin(item->low[k], low[k]);
        item->high[k] = fmax(item->high[k], high[k]);
    }
}

static void find_bounds(brush *item)
{
    for (int k = 0; k < 3; k++) {
        double reach = (length3(item->rotation) > 0 ? length3(item->size) : item->size[k]) / 2;
        reach = item->shape == KERF_BOX ? reach : -INFINITY;
        item->low[k] = item->position[k] - reach;
        item->high[k] = item->position[k] + reach;
    }
    for (uint32_t i = 0; item->points && i < item->count; i++) {
        const double at[3] = {item->points[i].x, item->points[i].y, item->points[i].z};
        enclose(item, at, at);
    }
    for (uint32_t i = 0; item->children && i < item->count; i++) {
        enclose(item, item->children[i].low, item->children[i].high);
    }
}

bool brushes_commute(const brush *a, const brush *b, double margin)
{
    bool apart = false;
    for (int k = 0; k < 3; k++) {
        apart |= a->high[k] + margin < b->low[k] || b->high[k] + margin < a->low[k];
    }
    return a->op == b->op || (apart && a->op != KERF_INTERSECT && b->op != KERF_INTERSECT);
}

/* ---- Reading ---- */

static bool read_brush(kerf_context *context, const kerf_json *object, brush *item);

static bool read_group(kerf_context *context, const kerf_json *list, brush *group)
{
    if (!kerf_json_expect(context, list, KERF_JSON_ARRAY)) {
        return false;
    }
    group->shape = KERF_GROUP;
    group->children = allocate(kerf_json_count(list), sizeof *group->children);
    bool ok = true;
    for (const kerf_json *child = list->first; ok && child; child = child->next) {
        ok = read_brush(context, child, &group->children[group->count++]);
    }
    return ok;
}

static bool read_hull(kerf_context *context, const kerf_json *list, brush *hull)
{
    if (!kerf_json_expect(context, list, KERF_JSON_ARRAY)) {
        return false;
    }
    hull->shape = KERF_HULL;
    hull->points = allocate(kerf_json_count(list), sizeof *hull->points);
    bool ok = true;
    for (const kerf_json *point = list->first; ok && point; point = point->next) {
        double at[3] = {0};
        ok = kerf_json_numbers(context, point, at, 3);
        hull->points[hull->count++] = (ManifoldVec3){at[0], at[1], at[2]};
    }
    return ok;
}

/* For a mesh whose points have been read. */
static bool import_mesh(kerf_context *context, const kerf_json *list, brush *mesh)
{
    if (!kerf_json_expect(context, list, KERF_JSON_ARRAY)) {
        return false;
    }
    uint32_t count = 0, *indices = allocate(kerf_json_count(list), sizeof *indices);
    float *positions = allocate(3 * (size_t)mesh->count, sizeof *positions);
    bool ok = true;
    for (const kerf_json *index = list->first; ok && index; index = index->next) {
        ok = kerf_json_whole(context, index, 0, mesh->count - 1, &indices[count++]);
    }
    for (size_t i = 0; i < mesh->count; i++) {
        const ManifoldVec3 at = mesh->points[i];
        memcpy(positions + 3 * i, (const float[3]){(float)at.x, (float)at.y, (float)at.z},
               3 * sizeof *positions);
    }
    if (ok) {
        ManifoldMeshGL *given =
            manifold_meshgl(manifold_alloc_meshgl(), positions, mesh->count, 3, indices, count / 3);
        mesh->shape = KERF_MODEL;
        mesh->imported = manifold_of_meshgl(manifold_alloc_manifold(), given);
        manifold_delete_meshgl(given);
    }
    free(positions);
    free(indices);
    return ok && (manifold_status(mesh->imported) == MANIFOLD_NO_ERROR ||
                  KERF_BAD(context, list->line, "Manifold refuses the mesh"));
}

static bool read_vector(kerf_context *context, const kerf_json *member, double vector[3])
{
    return !member || kerf_json_numbers(context, member, vector, 3);
}

static bool read_brush(kerf_context *context, const kerf_json *object, brush *item)
{
    enum { OP, BOX, HULL, GROUP, ROTATION, POSITION, POINTS, INDICES, KEY_COUNT };
    static const char *const keys[] = {"op",       "box",    "hull",    "group", "rotation",
                                       "position", "points", "indices", NULL};
    const kerf_json *members[KEY_COUNT];
    uint32_t op = KERF_ADD;
    if (!kerf_json_members(context, object, "a brush", keys, members) ||
        (members[OP] && !kerf_json_choice(context, members[OP], kerf_op_names, &op))) {
        return false;
    }
    item->op = (kerf_op)op;
    bool ok;
    if (members[BOX]) {
        ok = read_vector(context, members[BOX], item->size) &&
             read_vector(context, members[ROTATION], item->rotation) &&
             read_vector(context, members[POSITION], item->position);
    } else if (members[POINTS] && members[INDICES] && !members[ROTATION] && !members[POSITION]) {
        ok = read_hull(context, members[POINTS], item) &&
             import_mesh(context, members[INDICES], item);
    } else if (members[ROTATION] || members[POSITION] || !(members[HULL] || members[GROUP])) {
        ok = KERF_BAD(context, object->line,
                      "a brush is a box, or a hull, mesh or group as it stands");
    } else {
        ok = members[HULL] ? read_hull(context, members[HULL], item)
                           : read_group(context, members[GROUP], item);
    }
    find_bounds(item);
    return ok;
}

bool read_scene(kerf_context *context, const char *path, brush *scene)
{
    static const char *const keys[] = {"brushes", "kerf", "grid", NULL};
    const kerf_json *members[KERF_COUNT_OF(keys)];
    kerf_bytes text = {0};
    kerf_json_tree tree = {0};
    *scene = (brush){0};
    bool ok = kerf_read_text(context, path, &text) &&
              kerf_json_parse(context, text.items, text.count, 1, &tree) &&
              kerf_json_members(context, tree.root, "a scene", keys, members) &&
              (!members[0] || read_group(context, members[0], scene)) &&
              ((scene->children && count_brushes(scene) > 0) ||
               KERF_BAD(context, 0, "the scene has no brush"));
    kerf_json_release(context->allocator, &tree);
    KERF_RELEASE(context->allocator, &text);
    return ok;
}

void release_brush(brush *item)
{
    for (uint32_t i = 0; item->children && i < item->count; i++) {
        release_brush(&item->children[i]);
    }
    if (item->imported) {
        manifold_delete_manifold(item->imported);
    }
    free(item->children);
    free(item->points);
}

/* ---- Changing ---- */

uint32_t count_brushes(const brush *item)
{
    uint32_t count = item->shape != KERF_GROUP;
    for (uint32_t i = 0; item->children && i < item->count; i++) {
        count += count_brushes(&item->children[i]);
    }
    return count;
}

void group_each_part(brush *scene)
{
    brush *all = scene->children;
    uint32_t parts = 0;
    for (uint32_t first = 0, end = 1; first < scene->count; end++) {
        if (end == scene->count || (all[end].op == KERF_ADD && all[end - 1].op != KERF_ADD)) {
            brush part = {.shape = KERF_GROUP, .count = end - first};
            part.children = allocate(part.count, sizeof *all);
            memcpy(part.children, all + first, part.count * sizeof *all);
            find_bounds(&part);
            all[parts++] = part;
            first = end;
        }
    }
    scene->count = parts;
}

static double spread(const brush *hull, int axis, double at, double growth)
{
    double low = hull->low[axis], high = hull->high[axis];
    return at + (at - (low + high) / 2) * growth / (high - low);
}

static ManifoldManifold *grown_mesh(const brush *mesh, double growth)
{
    double scale[3], shift[3];
    for (int k = 0; k < 3; k++) {
        shift[k] = spread(mesh, k, 0, growth);
        scale[k] = spread(mesh, k, 1, growth) - shift[k];
    }
    return manifold_transform(manifold_alloc_manifold(), mesh->imported, scale[0], 0, 0, 0,
                              scale[1], 0, 0, 0, scale[2], shift[0], shift[1], shift[2]);
}

brush grown_copy(const brush *item, uint32_t place, double growth)
{
    brush copy = *item;
    growth = item->children || place == 0 ? growth : 0;
    for (int k = 0; k < 3; k++) {
        copy.size[k] += growth;
    }
    copy.points = item->points ? allocate(item->count, sizeof *item->points) : NULL;
    for (uint32_t i = 0; copy.points && i < item->count; i++) {
        const ManifoldVec3 at = item->points[i];
        copy.points[i] =
            (ManifoldVec3){spread(item, 0, at.x, growth), spread(item, 1, at.y, growth),
                           spread(item, 2, at.z, growth)};
    }
    copy.imported = item->imported ? grown_mesh(item, growth) : NULL;
    copy.children = item->children ? allocate(item->count, sizeof *item->children) : NULL;
    for (uint32_t i = 0; copy.children && i < item->count; i++) {
        copy.children[i] = grown_copy(&item->children[i], place, growth);
        place -= count_brushes(&item->children[i]); /* once past it, this wraps far from 0 */
    }
    return copy;
}
