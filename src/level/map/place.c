#include "level/map/place.h"

#include "base/vector.h"
#include "csg/shapes/frame.h"
#include "level/document/facing.h"

#include <string.h>

static void move_point(const kerf_frame *frame, double point[3])
{
    double moved[3];
    kerf_frame_point(frame, point, moved);
    memcpy(point, moved, sizeof moved);
}

static void swap_values(double *a, double *b, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        double kept = a[k];
        a[k] = b[k];
        b[k] = kept;
    }
}

static bool is_mirror(const kerf_frame *frame)
{
    double across[3];
    cross3(across, frame->turn[0], frame->turn[1]);
    return dot3(across, frame->turn[2]) < 0;
}

/* A mirror would turn the curve's front inwards, so its rows are then put in the other order. */
static void move_curves(const kerf_entity *entity, const kerf_frame *frame)
{
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        const kerf_curve *curve = &entity->curves.items[i];
        uint32_t rows = curve->size[0], columns = curve->size[1];
        for (uint32_t at = 0; at < rows * columns; at++) {
            move_point(frame, kerf_curve_point(curve, at / columns, at % columns));
        }
        for (uint32_t row = 0; is_mirror(frame) && row < rows / 2; row++) {
            swap_values(kerf_curve_point(curve, row, 0), kerf_curve_point(curve, rows - 1 - row, 0),
                        (size_t)columns * KERF_CURVE_VALUES);
        }
    }
}

/* The function is zero on a plane, and moves as that does. */
static void move_texture(const kerf_frame *frame, double function[4])
{
    function[3] = -function[3];
    kerf_frame_plane(frame, function);
    function[3] = -function[3];
}

static void move_brush(kerf_item *brush, const kerf_frame *frame)
{
    double *values = (double *)brush->desc.values; /* they lie in the item's own block */
    for (size_t i = 0; i < brush->desc.side_count; i++) {
        kerf_side *side = kerf_item_side(brush, (uint32_t)i);
        move_texture(frame, side->u);
        move_texture(frame, side->v);
        if (brush->desc.shape == KERF_PLANES) {
            kerf_frame_plane(frame, &values[4 * i]);
            continue;
        }
        for (size_t point = 0; point < 3; point++) {
            move_point(frame, &values[9 * i + 3 * point]);
        }
        if (is_mirror(frame)) {
            swap_values(&values[9 * i], &values[9 * i + 3], 3);
        }
    }
}

void kerf_map_move_entity(kerf_entity *entity, const kerf_transform *transform)
{
    const kerf_frame frame = kerf_frame_of(transform);
    KERF_EACH_CHILD(brush, &entity->root)
    {
        const kerf_frame own = kerf_frame_of(&brush->desc.transform);
        move_brush(brush, &own);
        move_brush(brush, &frame);
        brush->desc.transform = (kerf_transform){0};
    }
    move_curves(entity, &frame);
}

/* The game adds the origin to a point before it takes the texture's matrix to it. */
static void count_from(kerf_item *brush, const double origin[3])
{
    memcpy(brush->desc.transform.position, origin, 3 * sizeof *origin);
    for (uint32_t i = 0; i < brush->desc.side_count; i++) {
        kerf_side *side = kerf_item_side(brush, i);
        side->u[3] += dot3(side->u, origin);
        side->v[3] += dot3(side->v, origin);
    }
}

bool kerf_map_place_entity(kerf_context *context, kerf_entity *entity, kerf_game game)
{
    const char *given = kerf_entity_get(entity, "origin");
    uint32_t line = entity->root.line;
    double origin[3];
    kerf_transform placement;
    bool has_planes = false, is_origin_good = kerf_entity_origin(entity, origin) || !*given;
    if (!kerf_entity_placement(entity, game, &placement) &&
        (entity->root.children.top || entity->curves.count > 0)) {
        return KERF_BAD(context, line,
                        "the entity's \"rotation\" needs three axes at right angles, not \"%.96s\"",
                        kerf_entity_get(entity, "rotation"));
    }
    KERF_EACH_CHILD(brush, &entity->root)
    {
        brush->desc.transform = placement;
        if (brush->desc.shape == KERF_PLANES) {
            count_from(brush, origin);
            has_planes = true;
        }
    }
    if (!kerf_transform_is_identity(&placement)) {
        const kerf_frame frame = kerf_frame_of(&placement);
        move_curves(entity, &frame);
    }
    if (!is_origin_good && has_planes) {
        return KERF_BAD(context, line,
                        "the entity's \"origin\" needs three numbers in range, not \"%.64s\"",
                        given);
    }
    if (!is_origin_good) {
        kerf_context_warn(
            context, line,
            "the entity's \"origin\" is \"%.64s\", which is no place: it stands at 0 0 0", given);
    }
    return true;
}
