/* All of Builder but its window: a level being edited, what is selected, and the undo history. It
 * stands on <kerf/editing.h>, and names items by their serials.
 *
 * A call that returns false has changed nothing, and has put the reason in `notice`. */
#ifndef KERF_EDITOR_H
#define KERF_EDITOR_H

#include "editor/background_writer.h"
#include "editor/matrix.h"
#include "editor/wireframe.h"

#define EDITOR_UNDO_BYTES (64u << 20)

enum { NOTICE_SIZE = 640, CUTTERS_IN_A_BLOCK = 64 };

/* For people to read, by kerf_op. */
extern const char *const op_names[];

typedef struct editor_options {
    kerf_allocator allocator;
    const char *path;      /* of the level */
    const char *materials; /* the level's materials file, or NULL */
    const char *textures;  /* this and the next are as kerf_output has them */
    const char *const *more_textures;
    uint64_t undo_bytes; /* 0: EDITOR_UNDO_BYTES */
    bool is_scripted;    /* no person's work is at stake, so its journal stays in memory */
    /* It is called on the background writer's thread, when editor_poll has something to do. */
    void (*wake)(void *user);
} editor_options;

/* What the editor keeps for each serial, and so through any change to the item. */
typedef struct item_state {
    wireframe wireframe; /* of a brush, once it is wanted */
    kerf_op cuts;        /* of a brush: its own op, or the nearest group's that does not add */
    uint32_t change;     /* the last that was made to it, within its step */
    uint32_t row;        /* in the hierarchy, if that row has it */
    bool is_selected, is_unfolded;
} item_state;

/* It owns all that both point to. */
typedef struct reversible_change {
    kerf_change undo, redo;
} reversible_change;

/* What one undo takes back. */
typedef struct step {
    const char *name;
    KERF_ARRAY(reversible_change) changes;
    uint64_t bytes;
    uint64_t stamp; /* names the level as this step leaves it */
} step;

typedef struct history {
    KERF_ARRAY(step) steps;
    uint32_t done;       /* the rest can be redone */
    uint64_t done_bytes; /* of those that are done */
    uint64_t first_stamp, last_stamp;
    step open; /* under way, if it has a name */
} history;

typedef KERF_ARRAY(uint32_t) serial_array;

typedef struct stale_entity {
    uint32_t root;
    bool was_removed; /* and its worlds with it, even if it has since come back */
} stale_entity;

typedef struct editor {
    editor_options settings;
    kerf_level_options options;
    kerf_context context;
    kerf_message error;
    char notice[NOTICE_SIZE];          /* what last happened, for the user */
    char journal_trouble[NOTICE_SIZE]; /* why the journal's file lags; empty if it does not */
    bool has_refused;                  /* the notice is of a refusal */
    bool is_broken; /* memory ran out while a step was taken back. The journal is still good */

    kerf_level *level;

    KERF_ARRAY(item_state) states;         /* by serial */
    KERF_ARRAY(kerf_bounds) cutter_blocks; /* each holds the cutters of a run of serials */
    serial_array selection;                /* none of which holds another */
    history history;

    /* Each rises: with any change to an item; to its row in the hierarchy; to the selection; to an
     * entity or its keys. */
    uint64_t revision, structure, selections, entity_revision;
    /* For whoever shows it, to take: the entities whose meshes lag, and where they may change. */
    KERF_ARRAY(stale_entity) stale;
    kerf_bounds touched;

    journal *journal;
    background_writer writer;
    char path[KERF_PATH_SIZE], next_path[KERF_PATH_SIZE]; /* that of the last save that was sent */
    uint64_t saved_stamp, file_stamp, checked_stamp;
    uint32_t requests[REQUEST_CHECK + 1]; /* under way */
    warning_array warnings;
} editor;

/* ---- editor.c ---- */

/* It borrows the level and the journal that loaded it. NULL: a failure that `context` has. */
editor *editor_create(const editor_options *settings, kerf_level *level, journal *log,
                      kerf_context *context);
/* Finishes any save. True: the level's file has all that was done. */
bool editor_destroy(editor *ed);

static inline level_item editor_item(const editor *ed, uint32_t serial)
{
    return item_at(ed->level, serial);
}

/* Steps of the level's grid in a unit. */
static inline double editor_grid(const editor *ed)
{
    return kerf_world_grid(kerf_level_world(ed->level));
}

void editor_tell(editor *ed, const char *format, ...) KERF_PRINTF(2);
/* Returns `ok`. If that is false, the context's error becomes the notice. */
bool editor_report(editor *ed, bool ok);
/* Makes the context's error the notice, with the name of the file that it is about. */
void editor_report_file(editor *ed);
#define EDITOR_REFUSE(ed, ...) KERF_FAIL(&(ed)->context, KERF_BAD_ARGUMENT, 0, __VA_ARGS__)

/* kerf_level_apply, with all that follows from it but the history. */
bool editor_apply(editor *ed, const kerf_change *change);

/* Of a brush. It lasts until the next change. NULL: out of memory. */
const wireframe *editor_wireframe(editor *ed, uint32_t brush);

/* Passes every brush in an item; every cutter that is in view. */
typedef void wireframe_visitor(void *user, uint32_t serial, const wireframe *shape);
void editor_visit_wireframes(editor *ed, uint32_t serial, wireframe_visitor *visit, void *user);
void editor_visit_cutters(const editor *ed, const kerf_frustum *view, wireframe_visitor *visit,
                          void *user);

/* ---- selection.c ---- */

/* The static world's root cannot be selected, but any other entity's can. */
void editor_select(editor *ed, uint32_t serial, bool is_wanted);
void editor_select_none(editor *ed);
void editor_select_children(editor *ed, uint32_t group);
/* Whether it is selected, or lies in a group that is. */
bool editor_covers(const editor *ed, uint32_t serial);
/* The one selected item. It is all zero if there are more, or none. */
level_item editor_only_selected(const editor *ed);
/* Drops what has gone, or now lies in a selected group, and puts siblings in their order. */
bool editor_settle_selection(editor *ed);

/* What a click on a brush selects: its entity or its outermost group, or one deeper than the
 * selection is. */
uint32_t editor_resolve_click(const editor *ed, uint32_t serial);

typedef struct pick {
    uint32_t serial; /* 0: nothing */
    double distance, point[3], normal[3];
    uint32_t side; /* of the brush, if a surface was hit */
} pick;

/* The first drawn surface along a ray of unit direction, but for the materials that it `skips`. */
pick editor_pick(const editor *ed, const double from[3], const double direction[3], double reach,
                 bool (*skips)(void *user, uint32_t material), void *user);

/* ---- history.c ---- */

/* A step is a beginning, changes, and an end. That keeps it all, or with a false `ok` none. */
void editor_begin(editor *ed, const char *name);
bool editor_end(editor *ed, bool ok);
void editor_cancel(editor *ed);

/* These copy `desc`. They leave a failure in the context, for editor_end or editor_report. */
bool editor_replace(editor *ed, uint32_t serial, const kerf_level_brush_desc *desc);
bool editor_move(editor *ed, uint32_t serial, uint32_t parent, uint32_t index);
bool editor_remove(editor *ed, uint32_t serial);
bool editor_replace_keys(editor *ed, uint32_t root, const kerf_entity_desc *keys);
/* Both return its serial, or 0. An entity goes last. */
uint32_t editor_insert_entity(editor *ed, const kerf_entity_desc *keys);
uint32_t editor_insert(editor *ed, const kerf_level_brush_desc *desc, uint32_t parent,
                       uint32_t index);

bool editor_undo(editor *ed);
bool editor_redo(editor *ed);
void editor_forget_history(editor *ed);

uint64_t editor_stamp(const editor *ed);

/* ---- commands.c: each is a step, and works on the selection ---- */

/* A model keeps the materials of its file, if that gives it any. */
bool editor_spawn(editor *ed, const kerf_brush_desc *brush, const char *material);
bool editor_duplicate(editor *ed, const double offset[3]);
/* An entity goes with its last brush, here and when that moves out of it. */
bool editor_delete(editor *ed);
bool editor_group(editor *ed);
bool editor_ungroup(editor *ed);
/* By one place, later if `direction` is positive. */
bool editor_reorder(editor *ed, int direction);
/* Into `parent`, before the child that now has `index`. It stays where it is in the world. */
bool editor_reparent(editor *ed, uint32_t parent, uint32_t index);
bool editor_set_op(editor *ed, kerf_op op);
/* An empty `id` is none. */
bool editor_rename(editor *ed, const char *id);

/* ---- baking.c ---- */

/* One step, which replaces every cutter and model, and what they cut, by plain convex brushes. */
bool editor_bake_cuts(editor *ed);
/* Says what was baked, after `what`. */
void editor_tell_of_bake(editor *ed, const char *what, const kerf_bake_report *report);

/* ---- reshaping.c: within a step ---- */

/* editor_replace, for a new shape, transform or operation. */
bool editor_reshape(editor *ed, uint32_t serial, const kerf_level_brush_desc *desc);
/* The same for the one selected item, which a new rotation or scale leaves centred where it was. */
bool editor_take_numbers(editor *ed, kerf_level_brush_desc desc);

/* ---- painting.c ---- */

/* `side` may be KERF_ALL_SIDES. */
bool editor_paint(editor *ed, const char *material, int side);
/* The same for one brush, which need not be selected. */
bool editor_paint_brush(editor *ed, uint32_t serial, const char *material, int side);
/* Within a step. */
bool editor_paint_item(editor *ed, uint32_t serial, const char *material, int side);
/* Within a step, after an item has changed its operation or its entity: in a .map, gives its faces
 * what their names mean there. */
bool editor_renew_paint(editor *ed, uint32_t serial);
const char *editor_material(const editor *ed, const level_item *brush, uint32_t side);

/* From the editor's texture paths, as kerf_level_list_materials and kerf_level_read_image give
 * them. */
bool editor_list_materials(editor *ed, const char *const **names, uint32_t *count);
bool editor_read_image(editor *ed, const char *material, kerf_image_info *image);

/* ---- saving.c ---- */

bool editor_is_saved(const editor *ed);
/* The level's path, once the saves that are under way have made it so. */
const char *editor_save_path(const editor *ed);
/* Whether writing to `path` would replace something that the editor has not seen. */
bool editor_would_overwrite(const editor *ed, const char *path);

/* These only start the work. A save makes `path` the level's. */
bool editor_save(editor *ed, const char *path);
bool editor_export(editor *ed, const char *path);
/* Sees to it that `warnings` will be of the level as it stands. True: they are already. */
bool editor_check(editor *ed);

/* Takes in what the background writer has finished. True: there was something. */
bool editor_poll(editor *ed);
void editor_take_result(void *user, writer_request *request);

/* Adds a step to the journal, made forwards or backwards. */
bool editor_log(editor *ed, const step *made, bool is_undone);
void editor_flush_journal(editor *ed);

#endif
