/* The air is a box less every static solid brush, in a world of its own. Its fragments are exact,
 * and so is the test of whether two share some area. So a crack of any width leaks, and walls that
 * meet only along an edge do not.
 *
 * The flood fill from the entities is Dijkstra's algorithm, over the middles of the shared areas. A
 * fragment that touches the box is outside, and the way to the first of those is the leak.
 *
 * Planes that a file gives to six digits leave hairline cracks, which map compilers close. So a
 * level that leaks is flooded again with those shut. That finds a real gap if there is one. */
#include "level/export/air.h"

#include "base/vector.h"
#include "level/document/classes.h"

#define HAIRLINE 0.001      /* metres */
#define MARGIN_SHARE 0x1p-5 /* of the level's size, around it */

struct kerf_air_cell {
    const kerf_fragment_record *record;
    double distance; /* infinite until it is reached */
    double entry[3]; /* where the way comes in */
    uint32_t from;   /* KERF_NONE: an entity stands at `entry` */
    const kerf_entity *entity;
    bool is_done;
};

typedef struct waiting_cell {
    double distance;
    uint32_t cell;
} waiting_cell;

typedef struct flood {
    kerf_context *context;
    kerf_air *air;
    kerf_box box;
    double step;
    double least_width; /* in steps, of an area that the flood passes */
    KERF_ARRAY(waiting_cell) heap;
    kerf_contact_test contact;
    bool has_leaked;
} flood;

/* ---- The world ---- */

static const kerf_world *sealing_world(const kerf_document *document, const kerf_entity *entity)
{
    const bool is_static = entity == kerf_document_world(document) || kerf_class_is_static(entity);
    return is_static ? entity->worlds[KERF_SOLID] : NULL;
}

/* The origin of one with brushes or a model is no place to look from, and is often in a wall or
 * beyond it. Compilers have two keys that say the same of any other. */
static bool find_standpoint(const kerf_document *document, const kerf_entity *entity, double at[3])
{
    return entity != kerf_document_world(document) && !entity->root.children.top &&
           entity->curves.count == 0 && !*kerf_entity_get(entity, "model") &&
           !kerf_entity_has_set(entity, "_nofill") && !kerf_entity_has_set(entity, "noflood") &&
           kerf_entity_origin(entity, at) && max_norm3(at) < kerf_document_range(document) - 1;
}

static void include(kerf_box *box, const double at[3], uint32_t grid)
{
    kerf_box_add_point(box, (const double[3]){at[0] * grid, at[1] * grid, at[2] * grid}, 0);
}

static void include_mesh(kerf_box *box, const kerf_mesh *mesh, uint32_t grid)
{
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        if (!kerf_brush_is_none(mesh->triangles[i / 3].brush)) {
            const float *at = mesh->vertices[mesh->indices[i]].position;
            include(box, (const double[3]){at[0], at[1], at[2]}, grid);
        }
    }
}

static kerf_box box_around(const kerf_document *document)
{
    kerf_box box = kerf_box_empty();
    KERF_EACH_ENTITY(entity, document)
    {
        double at[3];
        if (find_standpoint(document, entity, at)) {
            include(&box, at, document->grid);
        }
        if (sealing_world(document, entity)) {
            include_mesh(&box, kerf_world_mesh(sealing_world(document, entity)), document->grid);
        }
    }
    if (box.low[0] > box.high[0]) {
        return box;
    }
    const double margin =
        (double)kerf_box_extent(&box, kerf_box_longest_axis(&box)) * MARGIN_SHARE + 2;
    for (int k = 0; k < 3; k++) {
        box.low[k] = (int32_t)fmax(box.low[k] - margin, 1 - KERF_RANGE);
        box.high[k] = (int32_t)fmin(box.high[k] + margin, KERF_RANGE - 1);
    }
    return box;
}

static kerf_status copy_children(const kerf_world *from, kerf_brush group, kerf_world *to,
                                 kerf_brush copy)
{
    kerf_status status = KERF_OK;
    for (kerf_brush child = kerf_brush_first(from, group);
         status == KERF_OK && !kerf_brush_is_none(child); child = kerf_brush_next(from, child)) {
        kerf_brush_desc desc;
        kerf_brush made;
        kerf_brush_describe(from, child, &desc);
        desc.side_count = 0;
        status = kerf_brush_insert(to, &desc, &(kerf_place){.parent = copy}, &made);
        status = status == KERF_OK ? copy_children(from, child, to, made) : status;
    }
    return status;
}

static kerf_status make_world(const flood *f, const kerf_document *document)
{
    const kerf_world_options options = {*f->context->allocator, .grid = document->grid,
                                        .threads = f->context->options->threads};
    double walls[6][4] = {{0}};
    for (int i = 0; i < 6; i++) {
        walls[i][i / 2] = i % 2 ? 1 : -1;
        walls[i][3] = (i % 2 ? f->box.high[i / 2] : -f->box.low[i / 2]) * f->step;
    }
    kerf_status status = kerf_world_create(&options, &f->air->world);
    kerf_world *world = f->air->world;
    const kerf_brush_desc box = {KERF_ADD, KERF_PLANES, .values = walls[0], .count = 6};
    status = status == KERF_OK ? kerf_brush_insert(world, &box, NULL, NULL) : status;
    KERF_EACH_ENTITY(entity, document)
    {
        const kerf_world *solid = sealing_world(document, entity);
        kerf_brush group;
        if (status == KERF_OK && solid) {
            status = kerf_brush_insert(
                world, &(kerf_brush_desc){KERF_SUBTRACT, .shape = KERF_GROUP}, NULL, &group);
            status =
                status == KERF_OK ? copy_children(solid, (kerf_brush){0}, world, group) : status;
        }
    }
    return status;
}

static bool list_cells(const flood *f)
{
    kerf_air *air = f->air;
    kerf_fragments fragments;
    if (!kerf_succeeded(f->context, kerf_world_fragments(air->world, &fragments)) ||
        !kerf_allocated(f->context, KERF_RESERVE(air->allocator, &air->cells, fragments.count))) {
        return false;
    }
    for (uint32_t i = 0; i < fragments.count; i++) {
        kerf_fragment_record *record = (kerf_fragment_record *)fragments.list[i];
        record->island = air->cells.count++;
        air->cells.items[i] = (kerf_air_cell){.record = record};
    }
    return true;
}

/* ---- A binary heap ---- */

static bool push(flood *f, waiting_cell added)
{
    if (!KERF_PUSH(f->air->allocator, &f->heap, added)) {
        return false;
    }
    waiting_cell *items = f->heap.items;
    uint32_t at = f->heap.count - 1;
    for (; at > 0 && items[(at - 1) / 2].distance > added.distance; at = (at - 1) / 2) {
        items[at] = items[(at - 1) / 2];
    }
    items[at] = added;
    return true;
}

static uint32_t pop(flood *f)
{
    waiting_cell *items = f->heap.items;
    const uint32_t nearest = items[0].cell, count = --f->heap.count;
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && items[child + 1].distance < items[child].distance;
        if (items[child].distance >= items[count].distance) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = items[count];
    return nearest;
}

/* ---- Flooding ---- */

/* The point is moved a little up each axis, as in kerf_world_contains, so that it is on no plane.
 */
static bool holds(const kerf_fragment_record *record, const double at[3])
{
    bool is_inside = true;
    for (uint32_t i = 0; i < record->plane_count && is_inside; i++) {
        is_inside =
            kerf_plane_height(record->planes[i], (const double[3]){at[0] + 0.0031, at[1] + 0.0007,
                                                                   at[2] + 0.0113}) < 0;
    }
    return is_inside;
}

static bool start_at(flood *f, const kerf_entity *entity, const double origin[3])
{
    kerf_air *air = f->air;
    const double at[3] = {origin[0] / f->step, origin[1] / f->step, origin[2] / f->step};
    const kerf_box box = kerf_box_around(at, 0);
    bool ok = kerf_world_find_fragments(air->world, &box, &air->near);
    for (uint32_t i = 0; ok && i < air->near.count; i++) {
        kerf_air_cell *cell = &air->cells.items[air->near.items[i]->island];
        if (holds(cell->record, at)) {
            air->has_inside = true;
            if (cell->distance > 0) {
                *cell = (kerf_air_cell){cell->record,
                                        0,
                                        {origin[0], origin[1], origin[2]},
                                        KERF_NONE,
                                        .entity = entity};
                ok = push(f, (waiting_cell){0, cell->record->island});
            }
            break;
        }
    }
    return ok;
}

static bool spread(flood *f, uint32_t index)
{
    kerf_air *air = f->air;
    const kerf_air_cell *cell = &air->cells.items[index];
    bool ok = kerf_world_find_fragments(air->world, &cell->record->box, &air->near);
    for (uint32_t i = 0; ok && i < air->near.count; i++) {
        kerf_air_cell *other = &air->cells.items[air->near.items[i]->island];
        /* Once there is a leak, or no way to one, it only matters that a cell is reached. */
        if (other->is_done || (f->has_leaked && other->distance < INFINITY) ||
            !kerf_share_area(&f->contact, cell->record, other->record)) {
            continue;
        }
        double entry[3], way[3];
        if (kerf_measure_contact(&f->contact, entry) < f->least_width) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            entry[k] *= f->step;
        }
        subtract3(way, entry, cell->entry);
        const double distance = cell->distance + length3(way);
        if (distance < other->distance) {
            *other = (kerf_air_cell){other->record,
                                     distance,
                                     {entry[0], entry[1], entry[2]},
                                     index,
                                     .entity = cell->entity};
            ok = push(f, (waiting_cell){distance, other->record->island});
        }
    }
    return ok && !f->contact.failed;
}

/* Finds the middle of the nearest face that a cell has on the box. False: it has none. */
static bool find_exit(const flood *f, const kerf_air_cell *cell, double way_out[3])
{
    const kerf_fragment *fragment = &cell->record->fragment;
    double nearest = INFINITY;
    for (int wall = 0; wall < 6; wall++) {
        const int axis = wall / 2;
        const double height = (wall % 2 ? f->box.high : f->box.low)[axis] * f->step;
        double middle[3] = {0}, way[3], count = 0;
        for (const float *at = fragment->points;
             at < fragment->points + 3 * (size_t)fragment->point_count; at += 3) {
            if (at[axis] == (float)height) {
                count++;
                for (int k = 0; k < 3; k++) {
                    middle[k] += (at[k] - middle[k]) / count;
                }
            }
        }
        subtract3(way, middle, cell->entry);
        if (count > 0 && length3(way) < nearest) {
            nearest = length3(way);
            memcpy(way_out, middle, sizeof middle);
        }
    }
    return nearest < INFINITY;
}

static bool add_point(kerf_air *air, const double at[3])
{
    return KERF_PUSH(air->allocator, &air->leak, at[0]) &&
           KERF_PUSH(air->allocator, &air->leak, at[1]) &&
           KERF_PUSH(air->allocator, &air->leak, at[2]);
}

/* It is listed from the outside in, and then turned round. Between two entries it goes a little way
 * towards the cell's centre, since both may lie in one face. */
static bool trace_leak(kerf_air *air, uint32_t last, const double way_out[3])
{
    const kerf_air_cell *cells = air->cells.items;
    const double *next = way_out;
    air->leak.count = 0;
    bool ok = add_point(air, next);
    air->leaking = cells[last].entity;
    for (uint32_t i = last; ok && i != KERF_NONE; next = cells[i].entry, i = cells[i].from) {
        double between[3];
        for (int k = 0; k < 3; k++) {
            between[k] =
                (cells[i].entry[k] + next[k]) * 0.45 + cells[i].record->fragment.center[k] * 0.1;
        }
        ok = add_point(air, between) && add_point(air, cells[i].entry);
    }
    for (uint32_t i = 0, count = air->leak.count / 3; ok && i < count / 2 * 3; i++) {
        double *a = &air->leak.items[i], *b = &air->leak.items[3 * (count - 1 - i / 3) + i % 3];
        const double swapped = *a;
        *a = *b;
        *b = swapped;
    }
    return ok;
}

static bool fill(flood *f, const kerf_document *document)
{
    kerf_air *air = f->air;
    for (kerf_air_cell *cell = air->cells.items; cell < air->cells.items + air->cells.count;
         cell++) {
        *cell = (kerf_air_cell){cell->record, INFINITY, .from = KERF_NONE};
    }
    f->has_leaked = false;
    bool ok = true;
    KERF_EACH_ENTITY(entity, document)
    {
        double at[3];
        ok = ok && (!find_standpoint(document, entity, at) || start_at(f, entity, at));
    }
    while (ok && f->heap.count > 0) {
        const uint32_t index = pop(f);
        kerf_air_cell *cell = &air->cells.items[index];
        if (!cell->is_done) {
            double way_out[3];
            cell->is_done = true;
            if (!f->has_leaked && find_exit(f, cell, way_out)) {
                f->has_leaked = true;
                ok = trace_leak(air, index, way_out);
            }
            ok = ok && spread(f, index);
        }
    }
    return kerf_allocated(f->context, ok);
}

bool kerf_find_air(kerf_context *context, const kerf_document *document, double units_per_metre,
                   kerf_air *air)
{
    *air = (kerf_air){.allocator = context->allocator};
    flood f = {context, air, box_around(document), .step = 1.0 / document->grid};
    if (f.box.low[0] >= f.box.high[0]) {
        return true;
    }
    if (!kerf_succeeded(context, make_world(&f, document)) || !list_cells(&f)) {
        return false;
    }
    kerf_world_start_contact_test(air->world, &f.contact);
    bool ok = fill(&f, document);
    if (ok && f.has_leaked) {
        f.least_width = HAIRLINE * units_per_metre * document->grid;
        ok = fill(&f, document);
        air->is_hairline = !f.has_leaked;
    }
    kerf_contact_test_release(&f.contact);
    KERF_RELEASE(context->allocator, &f.heap);
    return ok;
}

void kerf_air_release(kerf_air *air)
{
    kerf_world_destroy(air->world);
    KERF_RELEASE(air->allocator, &air->cells);
    KERF_RELEASE(air->allocator, &air->near);
    KERF_RELEASE(air->allocator, &air->leak);
}

bool kerf_is_inside(const kerf_air *air, const kerf_fragment_record *record)
{
    return air->cells.items[record->island].is_done;
}
