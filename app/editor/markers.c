#include "editor/markers.h"

#include "base/vector.h"
#include "editor/entity_motion.h"

#include <string.h>

enum { CONE_POINTS = 8 };

#define START_COLOUR 0xFF78F078u
#define OTHER_COLOUR 0xFFFF8CD2u

/* In a .map's units. A start has the box of Quake's player. */
static const struct {
    double half_width, below, above;
} sizes[] = {[MARKER_OTHER] = {8, 8, 8},
             [MARKER_START] = {16, 24, 32},
             [MARKER_LIGHT] = {8, 8, 8},
             [MARKER_SPOT_LIGHT] = {8, 8, 8}};

marker_kind marker_kind_of(const kerf_entity_desc *keys)
{
    const char *class_name = find_value(keys, "classname");
    class_name = class_name ? class_name : "";
    if (kerf_text_matches(class_name, "light%") || kerf_text_matches(class_name, "%_light")) {
        return MARKER_LIGHT;
    }
    return kerf_text_matches(class_name, "info_player_%") ||
                   kerf_text_matches(class_name, "team_%_spawn")
               ? MARKER_START
               : MARKER_OTHER;
}

marker marker_at_origin(const editor *ed, marker_kind kind)
{
    double unit = kerf_level_units_per_metre(ed->level) / KERF_MAP_UNITS_PER_METRE;
    double half = sizes[kind].half_width * unit;
    return (marker){.kind = kind,
                    .frame = IDENTITY_MATRIX,
                    .low = {-half, -half, -sizes[kind].below * unit},
                    .high = {half, half, sizes[kind].above * unit}};
}

/* A cone looks the same however it is rolled, so any axes will do beside the first. */
static void aim(kerf_matrix *frame, const double direction[3])
{
    double across[3];
    cross3(across, fabs(direction[2]) < 0.9 ? IDENTITY_MATRIX.axes[2] : IDENTITY_MATRIX.axes[0],
           direction);
    for (int k = 0; k < 3; k++) {
        frame->axes[0][k] = direction[k];
        frame->axes[1][k] = across[k] / length3(across);
    }
    cross3(frame->axes[2], frame->axes[0], frame->axes[1]);
}

static void show_light(marker *made, kerf_entity_light light)
{
    made->colour = 0xFF000000u;
    for (int k = 0; k < 3; k++) {
        made->colour |= (uint32_t)(255 * sqrt(light.colour[k])) << 8 * k; /* from linear */
    }
    if (light.kind != KERF_POINT_LIGHT) {
        made->kind = MARKER_SPOT_LIGHT;
        aim(&made->frame, light.direction);
    }
}

marker marker_of(const editor *ed, uint32_t serial)
{
    if (serial == WORLD_ROOT || !item_exists(ed->level, serial) || parent_of(ed->level, serial)) {
        return (marker){0};
    }
    const entity_pose pose = editor_entity_pose(ed, serial);
    const kerf_entity_desc keys = keys_of(ed->level, serial);
    marker made = marker_at_origin(ed, marker_kind_of(&keys));
    made.root = pose.is_point && pose.has_origin ? serial : 0;
    made.colour = made.kind == MARKER_START ? START_COLOUR : OTHER_COLOUR;
    made.frame = pose.frame;
    const kerf_entity_light light = kerf_level_light(ed->level, editor_item(ed, serial).entity);
    if (light.kind != KERF_NO_LIGHT) {
        show_light(&made, light);
    }
    for (int k = 0; k < 3; k++) {
        made.low[k] += pose.frame.origin[k];
        made.high[k] += pose.frame.origin[k];
    }
    return made;
}

/* ---- Their lines ---- */

typedef struct pen {
    kerf_matrix frame; /* whose unit is half of the marker's width */
    edge_visitor *visit;
    void *user;
} pen;

static void draw(const pen *with, const double from[3], const double to[3])
{
    double ends[2][3] = {{from[0], from[1], from[2]}, {to[0], to[1], to[2]}};
    transform_point(&with->frame, ends[0]);
    transform_point(&with->frame, ends[1]);
    with->visit(with->user, ends[0], ends[1]);
}

static void draw_box(const marker *shown, edge_visitor *visit, void *user)
{
    for (int edge = 0; edge < 12; edge++) {
        int along = edge / 4;
        double from[3], to[3];
        for (int i = 0; i < 2; i++) {
            int k = (along + 1 + i) % 3;
            from[k] = to[k] = edge >> i & 1 ? shown->high[k] : shown->low[k];
        }
        from[along] = shown->low[along];
        to[along] = shown->high[along];
        visit(user, from, to);
    }
}

static void draw_arrow(const pen *with)
{
    const double tip[3] = {2, 0, 0};
    draw(with, (const double[3]){0}, tip);
    draw(with, (const double[3]){1.4, 0.4, 0}, tip);
    draw(with, (const double[3]){1.4, -0.4, 0}, tip);
}

static void draw_octahedron(const pen *with)
{
    for (int edge = 0; edge < 12; edge++) {
        double from[3] = {0}, to[3] = {0};
        from[edge / 4] = edge & 1 ? 1 : -1;
        to[(edge / 4 + 1) % 3] = edge & 2 ? 1 : -1;
        draw(with, from, to);
    }
}

static void draw_cone(const pen *with)
{
    double rim[2][3];
    for (int i = 0; i < CONE_POINTS; i++) {
        for (int end = 0; end < 2; end++) {
            double angle = 360 * KERF_DEGREE * (i + end) / CONE_POINTS;
            memcpy(rim[end], (const double[3]){2.5, 1.4 * cos(angle), 1.4 * sin(angle)},
                   sizeof *rim);
        }
        draw(with, rim[0], rim[1]);
        draw(with, (const double[3]){0}, rim[0]);
    }
}

void marker_visit_edges(const marker *shown, edge_visitor *visit, void *user)
{
    pen with = {shown->frame, visit, user};
    for (int i = 0; i < 9; i++) {
        with.frame.axes[i / 3][i % 3] *= (shown->high[0] - shown->low[0]) / 2;
    }
    if (shown->kind == MARKER_SPOT_LIGHT) {
        draw_cone(&with);
    } else if (shown->kind == MARKER_LIGHT) {
        draw_octahedron(&with);
    } else {
        draw_box(shown, visit, user);
        draw_arrow(&with);
    }
}

/* ---- The list ---- */

void markers_refresh(markers *index, const editor *ed)
{
    uint64_t changes = ed->entity_revision + ed->structure;
    if (index->is_valid && index->changes == changes) {
        return;
    }
    index->changes = changes;
    index->is_valid = true;
    index->list.count = 0;
    EACH_ROOT(root, ed->level)
    {
        const marker each = marker_of(ed, root);
        index->is_valid &= !each.root || KERF_PUSH(ed->context.allocator, &index->list, each);
    }
}

void markers_release(markers *index, const kerf_allocator *allocator)
{
    KERF_RELEASE(allocator, &index->list);
}

/* By the slab test. INFINITY: the ray misses the box, or starts in it. */
static double entry_into(const marker *box, const double from[3], const double direction[3])
{
    double enters = 0, leaves = INFINITY;
    for (int k = 0; k < 3; k++) {
        if (direction[k] != 0) {
            double low = (box->low[k] - from[k]) / direction[k],
                   high = (box->high[k] - from[k]) / direction[k];
            enters = fmax(enters, fmin(low, high));
            leaves = fmin(leaves, fmax(low, high));
        } else if (from[k] < box->low[k] || from[k] > box->high[k]) {
            return INFINITY;
        }
    }
    return enters > 0 && enters <= leaves ? enters : INFINITY;
}

void markers_pick(const markers *index, const double from[3], const double direction[3], pick *best)
{
    for (uint32_t i = 0; i < index->list.count; i++) {
        double entry = entry_into(&index->list.items[i], from, direction);
        if (entry < best->distance) {
            *best = (pick){index->list.items[i].root, .distance = entry};
            for (int k = 0; k < 3; k++) {
                best->point[k] = from[k] + direction[k] * entry;
            }
        }
    }
}
