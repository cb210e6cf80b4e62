#include "calls.h"

#include "checks.h"
#include "choices.h"

#include <kerf/model.h>
#include <kerf/query.h>

enum { EDITED, REBUILT, WORLDS };

typedef struct caller {
    choices from;
    call_options options;
    kerf_world *worlds[WORLDS];
    kerf_brush ids[MOST_BRUSHES + 1][WORLDS]; /* some are stale. The last is none */
    mirror copy;
    chunk_mirror chunks;
    bool is_all_solid; /* otherwise sheets show, and the mesh may be open */
    kerf_model *model; /* the last that was chosen */
} caller;

typedef enum edit_kind { INSERT, REPLACE, PLACE, SET_OP, PAINT, MOVE, REMOVE } edit_kind;

typedef struct edit {
    edit_kind kind;
    uint32_t brush, parent, before;
    kerf_brush_desc desc;
} edit;

static bool describe(const caller *c, uint32_t brush, kerf_brush_desc *desc)
{
    return kerf_brush_describe(c->worlds[EDITED], c->ids[brush][EDITED], desc) == KERF_OK;
}

static void choose_place(caller *c, edit *e)
{
    kerf_brush_desc desc;
    e->parent = choose(&c->from, c->options.most_brushes);
    e->before = choose(&c->from, c->options.most_brushes);
    if (!describe(c, e->parent, &desc) || desc.shape != KERF_GROUP) {
        e->parent = MOST_BRUSHES;
    }
    kerf_brush parent = kerf_brush_parent(c->worlds[EDITED], c->ids[e->before][EDITED]);
    if (!describe(c, e->before, &desc) || parent.serial != c->ids[e->parent][EDITED].serial ||
        choose(&c->from, 2) == 0) {
        e->before = MOST_BRUSHES;
    }
}

static void crowd(const caller *c, edit *e)
{
    if (c->options.most_brushes == CROWDED_BRUSHES && e->desc.shape != KERF_GROUP) {
        double scale = e->brush % 16 == 0 ? 2 : 0.25;
        for (int k = 0; k < 3; k++) {
            e->desc.transform.scale[k] = scale;
        }
        e->desc.op = e->desc.op == KERF_INTERSECT ? KERF_SUBTRACT : e->desc.op;
    }
}

static void pile(const caller *c, edit *e)
{
    if (c->options.most_brushes == MOST_BRUSHES) {
        e->desc.op = e->brush % 12 == 0 ? KERF_ADD : KERF_SUBTRACT;
        e->desc.shape = e->desc.shape == KERF_GROUP ? KERF_BOX : e->desc.shape;
        for (int k = 0; k < 3; k++) {
            e->desc.transform.position[k] /= 4;
        }
    }
}

static void perhaps_model(caller *c, kerf_brush_desc *desc)
{
    if (c->options.has_models &&
        choose(&c->from, c->options.most_brushes < CROWDED_BRUSHES ? 2 : 8) == 0) {
        kerf_model_destroy(c->model);
        desc->model = c->model = choose_model(&c->from, kerf_world_grid(c->worlds[EDITED]));
        desc->shape = KERF_MODEL;
    }
}

static edit choose_edit(caller *c)
{
    edit e = {.brush = choose(&c->from, c->options.most_brushes)};
    e.kind = describe(c, e.brush, &e.desc) ? (edit_kind)(1 + choose(&c->from, REMOVE)) : INSERT;
    if (e.kind == INSERT || e.kind == REPLACE) {
        /* Some are twins of another, so that every side coincides. */
        uint32_t twin = choose(&c->from, 255);
        if (twin % 5 != 4 || !describe(c, twin / 5 % c->options.most_brushes, &e.desc)) {
            e.desc = choose_brush(&c->from);
            perhaps_model(c, &e.desc);
        }
    }
    if (e.kind == PLACE && choose(&c->from, 2)) {
        e.desc.transform = choose_transform(&c->from);
    } else if (e.kind == PLACE) {
        uint32_t axis = choose(&c->from, 3);
        e.desc.transform.position[axis] = choose_coordinate(&c->from);
    }
    e.desc.op = choose_op(&c->from);
    e.desc.material += e.kind == PAINT;
    choose_place(c, &e);
    crowd(c, &e);
    pile(c, &e);
    return e;
}

static kerf_status send(caller *c, const edit *e, int w)
{
    kerf_world *world = c->worlds[w];
    kerf_brush *id = &c->ids[e->brush][w];
    const kerf_place place = {c->ids[e->parent][w], c->ids[e->before][w]};
    switch (e->kind) {
    case INSERT: return kerf_brush_insert(world, &e->desc, &place, id);
    case REPLACE: return kerf_brush_replace(world, *id, &e->desc);
    case PLACE: return kerf_brush_set_transform(world, *id, &e->desc.transform);
    case SET_OP: return kerf_brush_set_op(world, *id, e->desc.op);
    case PAINT: return kerf_brush_set_material(world, *id, e->desc.material);
    case MOVE: return kerf_brush_move(world, *id, &place);
    default: return kerf_brush_remove(world, *id);
    }
}

static void follow(caller *c, const kerf_update_report *report)
{
    mirror_follow(&c->copy, kerf_world_mesh(c->worlds[EDITED]), report);
    if (!c->is_all_solid) {
        chunk_mirror_follow(&c->chunks, c->worlds[EDITED], report);
    }
}

static kerf_fragments check_fragments(caller *c)
{
    kerf_fragments edited, rebuilt;
    assert_ok(kerf_world_fragments(c->worlds[EDITED], &edited));
    assert_ok(kerf_world_rebuild_fragments(c->worlds[REBUILT], &rebuilt));
    assert_int_equal(edited.count, rebuilt.count);
    assert_int_equal(hash_of_fragments(edited), hash_of_fragments(rebuilt));
    return edited;
}

static void check_mesh(caller *c, call_counts *counts)
{
    const kerf_mesh *mesh = kerf_world_mesh(c->worlds[EDITED]);
    kerf_update_report report = update(c->worlds[EDITED]);
    if (c->is_all_solid) {
        assert_closed(mesh);
    }
    assert_ok(kerf_world_rebuild(c->worlds[REBUILT], NULL));
    kerf_mesh_measures edited = kerf_mesh_measure(mesh),
                       rebuilt = kerf_mesh_measure(kerf_world_mesh(c->worlds[REBUILT]));
    assert_int_equal(edited.triangles, rebuilt.triangles);
    assert_int_equal(edited.hash, rebuilt.hash);
    if (c->options.is_wild) {
        follow(c, &report);
    }
    /* Fragments are found by another way altogether. */
    if (!c->options.is_wild && counts->edits % 4 == 0) {
        const kerf_fragments fragments = check_fragments(c);
        assert_near(volume_of(fragments.list, fragments.count), edited.volume,
                    1e-6 * (1 + edited.area));
    }
    counts->local_updates += !report.is_full_rebuild;
    counts->triangles += edited.triangles;
}

/* ---- The calls that are no edits ---- */

static void check_point(caller *c, const double point[3])
{
    bool is_solid[WORLDS] = {false, false};
    assert_int_equal(kerf_world_contains(c->worlds[EDITED], point, &is_solid[EDITED]),
                     kerf_world_contains(c->worlds[REBUILT], point, &is_solid[REBUILT]));
    assert_int_equal(is_solid[EDITED], is_solid[REBUILT]);
}

static void check_hit(kerf_status status, const kerf_hit *hit)
{
    if (status == KERF_OK) {
        assert_true(hit->fraction >= 0);
        assert_true(hit->fraction <= 1);
    }
}

static void retire_cutters(caller *c)
{
    kerf_brush_desc desc;
    assert_ok(kerf_world_retire_cutters(c->worlds[EDITED], (kerf_brush){0, 0}, NULL));
    for (uint32_t i = 0; i < c->options.most_brushes; i++) {
        if (!describe(c, i, &desc)) {
            kerf_brush_remove(c->worlds[REBUILT], c->ids[i][REBUILT]);
        }
    }
}

static void check_freed(const kerf_world *world, kerf_query_shape shape, const double position[3])
{
    kerf_overlap overlap = {0};
    for (int k = 0; k < 3; k++) {
        assert_true(isfinite(position[k]));
        shape.position[k] = position[k];
    }
    if (kerf_world_overlap(world, &shape, &overlap) == KERF_OK) {
        assert_false(overlap.is_overlapping);
    }
}

static void ask_with_shapes(const kerf_world *world, const double a[3], const double b[3],
                            double size)
{
    kerf_hit hit;
    kerf_nearest_point nearest;
    check_hit(kerf_world_sweep_sphere(world, a, b, size, &hit), &hit);
    if (kerf_world_nearest(world, a, size, &nearest) == KERF_OK) {
        assert_true(isfinite(nearest.distance));
    }
    for (kerf_query_kind kind = KERF_QUERY_CAPSULE; kind <= KERF_QUERY_BOX; kind++) {
        const kerf_query_shape shape = {kind,
                                        {a[0], a[1], a[2]},
                                        size,
                                        .ends[1] = {b[2], 0, b[0]},
                                        .size = {size, size, 1},
                                        .rotation[2] = 45 * b[1]};
        kerf_character_move move;
        check_hit(kerf_world_sweep(world, &shape, b, &hit), &hit);
        if (kerf_move_character(&world, 1, &shape, b, &(kerf_character_options){.step_height = 0.5},
                                &move) == KERF_OK) {
            check_freed(world, shape, move.position);
        }
    }
}

static void ask(caller *c)
{
    kerf_world *world = c->worlds[EDITED];
    kerf_brush brush = c->ids[choose(&c->from, c->options.most_brushes)][EDITED],
               anchor = c->ids[choose(&c->from, CROWDED_BRUSHES + 1)][EDITED];
    double a[3], b[3];
    choose_point(&c->from, a);
    choose_point(&c->from, b);
    kerf_hit hit;
    kerf_update_report report;
    uint32_t count;
    const kerf_update_budget few = {.max_patches = 1 + choose(&c->from, 8)};
    switch (choose(&c->from, 12)) {
    case 0: check_fragments(c); break;
    case 1: check_point(c, a); break;
    case 2: check_hit(kerf_world_cast_ray(world, a, b, &hit), &hit); break;
    case 3: ask_with_shapes(world, a, b, choose_coordinate(&c->from)); break;
    case 4: kerf_world_brushes_in(world, a, b, &(const kerf_brush *){NULL}, &count); break;
    case 5: kerf_brush_debris(world, brush, &(kerf_fragments){0}); break;
    case 6: kerf_brush_loose_parts(world, brush, anchor, &(const kerf_part *){NULL}, &count); break;
    case 7: assert_ok(kerf_world_warnings(world, &(const kerf_warning *){NULL}, &count)); break;
    case 8: retire_cutters(c); break;
    case 9: assert_ok(kerf_world_fragments_within(world, &few, &(kerf_fragments){0})); break;
    case 10: kerf_brush_loose_parts_within(world, brush, anchor, &few, &(kerf_parts){0}); break;
    default: assert_ok(kerf_world_update(world, &few, &report)); follow(c, &report);
    }
}

/* ---- A sequence ---- */

static void make_call(caller *c, call_counts *counts)
{
    uint32_t roll = c->options.is_wild ? choose(&c->from, 8) : 0;
    if (roll >= 6) {
        ask(c);
        return;
    }
    /* The description may point into the edited world, so that one comes last. */
    const edit e = choose_edit(c);
    uint64_t generation = kerf_world_generation(c->worlds[EDITED]);
    kerf_status status = send(c, &e, REBUILT);
    assert_int_equal(send(c, &e, EDITED), status);
    if (status != KERF_OK) {
        assert_int_equal(kerf_world_generation(c->worlds[EDITED]), generation);
        counts->refusals++;
        return;
    }
    counts->edits++;
    /* Some wild edits wait, so that one update has several to do. */
    if (roll < 4) {
        check_mesh(c, counts);
    }
}

void make_calls(const uint8_t *bytes, size_t size, call_options options, call_counts *counts)
{
    static const uint32_t grids[8] = {[5] = 1, 4, 1000000};
    caller c = {{bytes, bytes + size, .is_wild = options.is_wild}, .options = options};
    uint32_t grid = options.is_wild ? grids[choose(&c.from, 8)] : 0;
    c.is_all_solid = !options.has_models || choose(&c.from, 3) > 0;
    kerf_world_options asked = {.grid = grid,
                                .cap_bits = 16,
                                .is_all_solid = c.is_all_solid,
                                .chunk_size = c.is_all_solid ? 0 : 2};
    for (int w = 0; w < WORLDS; w++) {
        asked.is_portable = w == REBUILT;
        assert_ok(kerf_world_create(&asked, &c.worlds[w]));
    }
    uint64_t first = counts->edits;
    while (c.from.at < c.from.end && counts->edits - first < options.most_edits) {
        make_call(&c, counts);
        if (options.watch) {
            options.watch(options.user, c.worlds[EDITED], &asked);
        }
    }
    if (options.is_wild) {
        check_mesh(&c, counts);
    }
    mirror_release(&c.copy);
    chunk_mirror_release(&c.chunks);
    kerf_model_destroy(c.model);
    for (int w = 0; w < WORLDS; w++) {
        kerf_world_destroy(c.worlds[w]);
    }
}
