#include "desk.h"

#include "base/bits.h"
#include "base/system.h"
#include "editor/entities.h"
#include "level/scene/write.h"
#include "level/state.h"

#include <string.h>

bool desk_open(desk *made, fixture *f, editor_options asked, bool recovers)
{
    *made = (desk){.options.allocator = counting_allocator(&f->heap)};
    asked.allocator = made->options.allocator;
    kerf_context context = kerf_context_begin(&made->options, asked.path, &made->error);
    bool is_loaded =
        kerf_level_create(&made->options, &made->level) == KERF_OK &&
        (recovers ? journal_recover(&made->journal, &context, made->level, asked.path)
                  : journal_start(&made->journal, &context, made->level, asked.path, true));
    made->editor = is_loaded ? editor_create(&asked, made->level, &made->journal, &context) : NULL;
    return made->editor != NULL;
}

void desk_close(desk *made)
{
    if (made->editor) {
        editor_destroy(made->editor);
    }
    journal_release(&made->journal, false);
    kerf_level_destroy(made->level);
}

editor *desk_with(desk *made, fixture *f, const char *brushes)
{
    write_file("a.json", scene(brushes));
    journal_discard_left("a.json");
    assert_true(desk_open(made, f, (editor_options){.path = "a.json"}, false));
    return made->editor;
}

kerf_level_measures measures_of(editor *of)
{
    assert_ok(kerf_level_update(of->level));
    return kerf_level_measure(of->level);
}

static uint64_t digest_of_mesh(const kerf_mesh *mesh)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const kerf_triangle *triangle = &mesh->triangles[i / 3];
        const float *from = mesh->vertices[mesh->indices[i]].position;
        const float *to = mesh->vertices[mesh->indices[i - i % 3 + (i + 1) % 3]].position;
        if (!kerf_brush_is_none(triangle->brush) && !(triangle->material & KERF_MATERIAL_HIDDEN)) {
            digest += kerf_mix(kerf_hash_position(from) + 3 * kerf_hash_position(to));
        }
    }
    return digest;
}

uint64_t digest_of(kerf_level *level)
{
    uint64_t digest = 0;
    assert_ok(kerf_level_update(level));
    KERF_EACH_ENTITY(each, &level->document)
    {
        for (int contents = 0; contents < KERF_DRAWN_CONTENTS; contents++) {
            kerf_world *world = each->worlds[contents];
            digest += world ? digest_of_mesh(kerf_world_mesh(world)) : 0;
        }
    }
    return digest;
}

const char *text_of(const editor *of)
{
    kerf_buffer out = {.allocator = &(kerf_allocator){0}};
    const kerf_scene_names names = {&of->context, &of->level->materials, &of->level->models,
                                    of->path};
    kerf_scene_file_write(&of->level->document, &names, 0, &out);
    const char *copy = text("%.*s", (int)out.bytes.count, out.bytes.items);
    kerf_buffer_release(&out);
    return copy;
}

void select_only(editor *of, const char *id)
{
    uint32_t serial = kerf_level_find_brush(of->level, id).serial;
    assert_int_not_equal(serial, 0);
    editor_select_none(of);
    editor_select(of, serial, true);
}

bool drag_by(editor *of, drag_kind kind, uint32_t part, double x, double y, double z)
{
    drag held;
    if (!drag_begin(&held, of, kind, part)) {
        return false;
    }
    drag_to(&held, (const double[3]){x / 2, y / 2, z / 2});
    return drag_end(&held, drag_to(&held, (const double[3]){x, y, z}));
}

void wait_for_requests(editor *of)
{
    while (kerf_jobs_count(of->writer.jobs).waiting > 0) {
        if (!editor_poll(of)) {
            kerf_sleep_ns(100000);
        }
    }
}

static void spawn_at_random(editor *of, uint64_t *seed, double unit)
{
    kerf_brush_desc desc = {(kerf_op)random_below(seed, 2), (kerf_shape)random_below(seed, 3),
                            .radius = 2 * unit, .height = 3 * unit};
    for (int k = 0; k < 3; k++) {
        desc.size[k] = (1 + random_below(seed, 4)) * unit;
        desc.transform.position[k] = random_below(seed, 6) * unit;
    }
    editor_spawn(of, &desc, "stone");
}

void edit_at_random(editor *of, uint64_t *seed, double unit)
{
    double by = ((double)random_below(seed, 4) - 1.5) * unit;
    uint32_t part = random_below(seed, 6),
             other = random_below(seed, kerf_level_next_serial(of->level));
    const level_item target = editor_item(of, other);
    editor_select_none(of);
    for (uint32_t i = 0, count = 2 + random_below(seed, 2); i < count; i++) {
        editor_select(of, random_below(seed, kerf_level_next_serial(of->level)), true);
    }
    switch (random_below(seed, 16)) {
    case 0: drag_by(of, DRAG_MOVE, 0, by, unit, 0); break;
    case 1: drag_by(of, DRAG_TURN, part % 3, 15 * (1 + part), 0, 0); break;
    case 2: drag_by(of, DRAG_RESIZE, part, by, 0, 0); break;
    case 3: drag_by(of, DRAG_FACE, part, by, 0, 0); break;
    case 4: editor_duplicate(of, (const double[3]){unit, by, 0}); break;
    case 5: editor_delete(of); break;
    case 6: editor_group(of); break;
    case 7: editor_ungroup(of); break;
    case 8: editor_reorder(of, by > 0 ? 1 : -1); break;
    case 9: editor_set_op(of, part < 5 ? (kerf_op)(part % 2) : KERF_INTERSECT); break;
    case 10: editor_paint(of, part % 2 ? "wood" : "", part < 3 ? KERF_ALL_SIDES : (int)part); break;
    case 11: editor_rename(of, text("n%u", part)); break;
    case 12: (part < 4 ? editor_undo : editor_redo)(of); break;
    case 13:
        if (is_group(&target)) {
            editor_reparent(of, other, random_below(seed, target.child_count + 1));
        }
        break;
    default: spawn_at_random(of, seed, unit); break;
    }
}

static uint32_t random_root(const editor *of, uint64_t *seed)
{
    kerf_entity_info entity;
    uint32_t index = random_below(seed, kerf_level_entity_count(of->level));
    assert_ok(kerf_level_describe_entity(of->level, kerf_level_entity(of->level, index), &entity));
    return entity.root.serial;
}

void edit_entities_at_random(editor *of, uint64_t *seed, double unit)
{
    static const char *const classes[] = {"func_door", "trigger_once", "func_illusionary"};
    static const char *const names[] = {"target", "angle", "message", "origin"};
    uint32_t root = random_root(of, seed), part = random_below(seed, 12);
    const pick at = {.point = {part * unit, unit, 0}, .normal = {0, 0, 1}};
    editor_select_none(of);
    editor_select(of, root, true);
    switch (random_below(seed, 13)) {
    case 0: editor_place_stock_entity(of, (stock_entity)(part % 3), &at, unit, 90); break;
    case 1: editor_place_entity(of, "item_health", &at, 0); break;
    case 2: drag_by(of, DRAG_MOVE, 0, unit, -2 * unit, 0); break;
    case 3: drag_by(of, DRAG_TURN, part % 3, 90, 0, 0); break;
    case 4: editor_duplicate(of, (const double[3]){0, unit, 0}); break;
    case 5: editor_delete(of); break;
    case 6: editor_return_to_world(of); break;
    case 7: editor_set_key(of, root, names[part % 3], part < 9 ? text("%u", part) : NULL); break;
    case 8: editor_rename_key(of, root, names[part % 4], "_was"); break;
    case 9: editor_set_key(of, root, "classname", classes[part % 3]); break;
    case 10: (part < 8 ? editor_undo : editor_redo)(of); break;
    default:
        editor_select_none(of);
        editor_select(of, random_below(seed, kerf_level_next_serial(of->level)), true);
        editor_make_entity(of, classes[part % 3]);
        break;
    }
}

const char *save_and_read(editor *of)
{
    assert_true(editor_save(of, of->path));
    wait_for_requests(of);
    assert_string_equal(of->notice, text("Saved %s", of->path));
    return read_file(of->path);
}
