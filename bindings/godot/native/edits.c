/* KerfSolid's brushes, and their order. */
#include "solid.h"

#include "axes.h"
#include "model.h"
#include "surfaces.h"

/* shape.gd has the same. */
typedef enum shape_kind { GROUP, BOX, CYLINDER, CONE, SPHERE, HULL, MODEL } shape_kind;

/* In place of `before`. */
enum { AT_END_OF_NODES = 0, AFTER_ALL_CUTS = -1 };

typedef struct draft {
    kerf_brush_desc desc;
    ARRAY(double) points;
    ARRAY(kerf_side) sides;
} draft;

static kerf_status describe_hull(const double *values, size_t count, double unit, draft *d)
{
    if (count / 3 > KERF_MAX_SIDES || !RESERVE(&d->points, count)) {
        return KERF_TOO_LARGE;
    }
    for (size_t i = 0; i + 2 < count; i += 3) {
        d->points.items[i] = values[i] / unit;
        d->points.items[i + 1] = -values[i + 2] / unit;
        d->points.items[i + 2] = values[i + 1] / unit;
    }
    d->desc.shape = KERF_HULL;
    d->desc.values = d->points.items;
    d->desc.count = (uint32_t)(count / 3);
    return KERF_OK;
}

/* The values are a box's size; a radius, a height and a number of sides; or a hull's points. */
static kerf_status describe_shape(int64_t kind, const void *array, const model *operand,
                                  double unit, draft *d)
{
    const double *values = gd_elements(array, GD_TYPE(PACKED_FLOAT64_ARRAY));
    const size_t count = gd_size(array, GD_TYPE(PACKED_FLOAT64_ARRAY));
    kerf_brush_desc *desc = &d->desc;
    if (kind == GROUP) {
        desc->shape = KERF_GROUP;
    } else if (kind == BOX && count == 3) {
        *desc = (kerf_brush_desc){.shape = KERF_BOX,
                                  .size = {values[0] / unit, values[2] / unit, values[1] / unit}};
    } else if (kind >= CYLINDER && kind <= SPHERE && count == 3) {
        if (!(values[2] >= 0 && values[2] <= KERF_MAX_SIDES)) {
            return KERF_TOO_LARGE;
        }
        desc->shape = kind == SPHERE ? KERF_SPHERE : kind == CONE ? KERF_CONE : KERF_CYLINDER;
        desc->radius = values[0] / unit;
        desc->height = values[1] / unit;
        desc->count = (uint32_t)values[2];
    } else if (kind == HULL) {
        return describe_hull(values, count, unit, d);
    } else if (kind == MODEL && operand && operand->prepared) {
        desc->shape = KERF_MODEL;
        desc->model = operand->prepared;
    } else {
        return KERF_BAD_ARGUMENT;
    }
    return KERF_OK;
}

/* The first is the brush's, and the rest are those of its sides. */
static kerf_status describe_materials(const void *array, draft *d)
{
    const int64_t *numbers = gd_elements(array, GD_TYPE(PACKED_INT64_ARRAY));
    const size_t count = gd_size(array, GD_TYPE(PACKED_INT64_ARRAY));
    const kerf_model_info info =
        d->desc.model ? kerf_model_describe(d->desc.model) : (kerf_model_info){.side_count = 6};
    /* A model is in metres, so its own coordinates need no change of units. */
    const uint32_t bits = info.has_uvs ? 0 : MATERIAL_PER_METRE;
    for (size_t i = 1; i < count && i <= info.side_count; i++) {
        if (!PUSH(&d->sides, (kerf_side){.material = (uint32_t)numbers[i] | bits})) {
            return KERF_NO_MEMORY;
        }
    }
    d->desc.material = count > 0 ? (uint32_t)numbers[0] | bits : 0;
    d->desc.sides = d->sides.items;
    d->desc.side_count = (uint32_t)d->sides.count;
    return KERF_OK;
}

static bool describe(solid *s, gd_arguments arguments, draft *d)
{
    static const kerf_op ops[] = {KERF_ADD, KERF_INTERSECT, KERF_SUBTRACT};
    const uint64_t operation = (uint64_t)gd_int(arguments[3]);
    if (operation > 2) {
        s->error = "its operation is not 0, 1 or 2";
        return false;
    }
    if (!solid_check(
            s, describe_shape(gd_int(arguments[4]), arguments[5], arguments[6], s->unit, d)) ||
        !solid_check(s, describe_materials(arguments[8], d))) {
        return false;
    }
    d->desc.op = ops[operation];
    d->desc.smooth = gd_float(arguments[9]);
    d->desc.user_data = (uint64_t)gd_int(arguments[10]);
    const char *fault = transform_to_kerf(arguments[7], s->unit, d->desc.model ? 1 / s->unit : 1,
                                          &d->desc.transform);
    s->error = fault ? fault : s->error;
    return !fault;
}

static kerf_place place_of(const solid *s, int64_t parent, int64_t before)
{
    return (kerf_place){brush_of_id(parent), before == AFTER_ALL_CUTS ? (kerf_brush){0}
                                             : before == AT_END_OF_NODES && parent == 0
                                                 ? s->nodes_end
                                                 : brush_of_id(before)};
}

/* Replaces a brush, or inserts one if `id` is 0. Returns its id, or 0 if it is refused. */
void solid_put(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    draft d = {0};
    kerf_brush brush = brush_of_id(gd_int(arguments[0]));
    const bool is_open = s->world || solid_open(s, KERF_DEFAULT_GRID, 1);
    const kerf_place place = place_of(s, gd_int(arguments[1]), gd_int(arguments[2]));
    const bool ok = is_open && describe(s, arguments, &d) &&
                    solid_check(s, kerf_brush_is_none(brush)
                                       ? kerf_brush_insert(s->world, &d.desc, &place, &brush)
                                       : kerf_brush_replace(s->world, brush, &d.desc));
    *(int64_t *)result = ok ? id_of_brush(brush) : 0;
    RELEASE(&d.points);
    RELEASE(&d.sides);
}

void solid_remove(void *self, gd_arguments arguments, void *result)
{
    const solid *s = self;
    (void)result;
    if (s->world && gd_int(arguments[0]) != id_of_brush(s->nodes_end)) {
        kerf_brush_remove(s->world, brush_of_id(gd_int(arguments[0])));
    }
}

/* With no brush, the first of the parent's children that is a node's. */
static kerf_brush brush_after(const solid *s, int64_t parent, int64_t id)
{
    const kerf_brush after = id == 0 && parent == 0 ? s->level_end : brush_of_id(id);
    return !s->world                   ? (kerf_brush){0}
           : kerf_brush_is_none(after) ? kerf_brush_first(s->world, brush_of_id(parent))
                                       : kerf_brush_next(s->world, after);
}

/* What to give as `before`, to come straight after a brush. */
void solid_place_after(void *self, gd_arguments arguments, void *result)
{
    *(int64_t *)result = id_of_brush(brush_after(self, gd_int(arguments[0]), gd_int(arguments[1])));
}

/* Puts the siblings that follow `after` in the given order. If only one is out of place, whether it
 * has gone forward or back, only that one is moved. */
void solid_reorder(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    (void)result;
    const int64_t parent = gd_int(arguments[0]),
                  *ids = gd_elements(arguments[2], GD_TYPE(PACKED_INT64_ARRAY));
    const size_t count = s->world ? gd_size(arguments[2], GD_TYPE(PACKED_INT64_ARRAY)) : 0;
    kerf_brush cursor = brush_after(s, parent, gd_int(arguments[1]));
    for (size_t i = 0; i < count; i++) {
        const kerf_brush next = kerf_brush_next(s->world, cursor);
        if (ids[i] == id_of_brush(cursor)) {
            cursor = next;
        } else if (ids[i] == id_of_brush(next)) { /* the cursor's own turn comes later */
            cursor = kerf_brush_next(s->world, next);
        } else {
            solid_check(s, kerf_brush_move(s->world, brush_of_id(ids[i]),
                                           &(kerf_place){brush_of_id(parent), cursor}));
        }
    }
}
