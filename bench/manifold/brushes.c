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

static bool read_vector(kerf_context *context, const kerf_json *member, double vector[3])
{
    return !member || kerf_json_numbers(context, member, vector, 3);
}

static bool read_brush(kerf_context *context, const kerf_json *object, brush *item)
{
    enum { OP, BOX, HULL, GROUP, ROTATION, POSITION, KEY_COUNT };
    static const char *const keys[] = {"op", "box", "hull", "group", "rotation", "position", NULL};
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
    } else if (members[ROTATION] || members[POSITION] || !(members[HULL] || members[GROUP])) {
        ok = KERF_BAD(context, object->line, "a brush is a box, or a hull or group as it stands");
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
    copy.children = item->children ? allocate(item->count, sizeof *item->children) : NULL;
    for (uint32_t i = 0; copy.children && i < item->count; i++) {
        copy.children[i] = grown_copy(&item->children[i], place, growth);
        place -= count_brushes(&item->children[i]); /* once past it, this wraps far from 0 */
    }
    return copy;
}
