/* All of Builder but its window: a level being edited, what is selected, and the way back.
 * A call that returns false has changed nothing, and has put the reason in `notice`. */
#ifndef KERF_EDITOR_H
#define KERF_EDITOR_H

#include "editor/affine.h"
#include "editor/background_writer.h"
#include "editor/form.h"

#define EDITOR_UNDO_BYTES (64u << 20)

enum { NOTICE_SIZE = 640, CUTTERS_IN_A_BLOCK = 64, WHOLE_BRUSH = -1 };

typedef struct editor_options {
    kerf_allocator allocator;
    const char *path;     /* of the level */
    const char *textures; /* a folder of images, or NULL */
    uint64_t undo_bytes;  /* 0: EDITOR_UNDO_BYTES */
    bool is_rehearsal;    /* its journal stays in memory */
    void (*wake)(
        void *user); /* on the background writer's thread, when editor_poll has something to do */
    const char *const *more_textures; /* as kerf_output has them */
} editor_options;

/* What is kept by serial, and so outlasts any change to the item. */
typedef struct node {
    form *form;      /* of a brush, once it is wanted */
    kerf_op cuts;    /* of a brush: its own op, or the nearest group's that does not add */
    uint32_t change; /* the last that was made to it, within its step */
    uint32_t row;    /* in the hierarchy, if that row has it */
    bool is_selected, is_unfolded;
} node;

typedef struct change {
    uint32_t serial;
    standing before, after;
} change;

typedef struct step {
    const char *name;
    KERF_ARRAY(change) changes;
    uint64_t bytes;
    uint64_t stamp; /* names the level as this step leaves it */
} step;

typedef struct history {
    KERF_ARRAY(step) steps;
    uint32_t done;       /* the rest can be redone */
    uint64_t done_bytes; /* of those that are done */
    uint64_t first_stamp, last_stamp;
    step open;             /* under way, if it has a name */
    uint32_t first_serial; /* that the open step has made */
} history;

typedef KERF_ARRAY(uint32_t) serial_array;

typedef struct editor {
    editor_options asked;
    kerf_level_options options;
    kerf_context context;
    kerf_message error;
    char notice[NOTICE_SIZE]; /* what last happened, for the user */
    char peril[NOTICE_SIZE];  /* why the journal lags; empty if it does not */
    bool has_refused;         /* the notice is of that */
    bool is_broken;           /* memory ran out on the way back. The journal is still good */

    draft draft;
    KERF_ARRAY(node) nodes;
    KERF_ARRAY(kerf_bounds) cutter_blocks; /* each holds the cutters of a run of serials */
    serial_array selection;                /* none of which holds another */
    history history;

    /* Each rises: with any change to an item; to its row in the hierarchy; to the selection. */
    uint64_t revision, structure, selections;
    /* For whoever shows it, to take: the entities whose meshes lag, and where they may change. */
    KERF_ARRAY(kerf_entity *) stale;
    kerf_bounds touched;

    journal *journal;
    background_writer writer;
    char path[KERF_PATH_SIZE], next_path[KERF_PATH_SIZE]; /* that of the last save that was sent */
    uint64_t saved_stamp, file_stamp, checked_stamp;
    uint32_t requests[REQUEST_CHECK + 1]; /* under way */
    sheet_array sheets;
} editor;

/* ---- editor.c ---- */

/* It borrows the level, which was loaded from the journal's base, and replays the journal's steps.
 * NULL: a failure that `context` has. */
editor *editor_create(const editor_options *asked, kerf_level *level, journal *kept,
                      kerf_context *context);
/* Finishes any save. True: the level's file has all that was done. */
bool editor_destroy(editor *of);

static inline kerf_item *editor_item(const editor *of, uint32_t serial)
{
    return draft_item(&of->draft, serial);
}

static inline kerf_item *editor_world(const editor *of)
{
    return &kerf_document_world(&of->draft.level->document)->root;
}

void editor_tell(editor *of, const char *format, ...) KERF_PRINTF(2);
/* Returns `ok`. If that is false, the context's error becomes the notice. */
bool editor_report(editor *of, bool ok);
#define EDITOR_REFUSE(of, ...) KERF_FAIL(&(of)->context, KERF_BAD_ARGUMENT, 0, __VA_ARGS__)

/* draft_set, with all that follows from it but the history. */
bool editor_set(editor *of, uint32_t serial, const standing *to);

/* Of a brush. NULL: out of memory. */
const form *editor_form(editor *of, const kerf_item *brush);

/* Passes every brush in an item; every cutter that a camera sees within a distance. */
typedef void form_visitor(void *user, uint32_t serial, const form *shape);
void editor_visit_forms(editor *of, const kerf_item *item, form_visitor *visit, void *user);
void editor_visit_cutters(const editor *of, const kerf_frustum *view, form_visitor *visit,
                          void *user);

/* ---- selection.c ---- */

void editor_select(editor *of, uint32_t serial, bool is_wanted);
void editor_select_none(editor *of);
void editor_select_children(editor *of, const kerf_item *group);
/* Whether it is selected, or lies in a group that is. */
bool editor_covers(const editor *of, uint32_t serial);
/* The one selected item. NULL: there are more, or none. */
kerf_item *editor_chosen(const editor *of);
/* Drops what has gone, or now lies in a selected group, and puts siblings in their order. */
bool editor_settle_selection(editor *of);

/* What a click on a brush selects: its outermost group, or one deeper than the selection is. */
uint32_t editor_resolve_click(const editor *of, uint32_t serial);

typedef struct pick {
    uint32_t serial; /* 0: nothing */
    double distance, point[3], normal[3];
} pick;

/* The first drawn surface along a ray of unit direction, but for the materials that `skips`. */
pick editor_pick(const editor *of, const double from[3], const double direction[3], double reach,
                 bool (*skips)(void *user, uint32_t material), void *user);

/* ---- history.c ---- */

/* A step is a beginning, changes, and an end. That keeps it all, or with a false `ok` none. */
void editor_begin(editor *of, const char *name);
bool editor_end(editor *of, bool ok);
void editor_cancel(editor *of);

/* These copy `look`. They leave a failure in the context, for editor_end or editor_report. */
bool editor_replace(editor *of, uint32_t serial, const kerf_item *look);
bool editor_move(editor *of, uint32_t serial, uint32_t parent, uint32_t index);
bool editor_remove(editor *of, uint32_t serial);
/* Returns its serial, or 0. */
uint32_t editor_insert(editor *of, const kerf_item *look, uint32_t parent, uint32_t index);

bool editor_undo(editor *of);
bool editor_redo(editor *of);
void editor_forget_history(editor *of);

uint64_t editor_stamp(const editor *of);

/* ---- commands.c: each is a step, and works on the selection ---- */

bool editor_spawn(editor *of, const kerf_brush_desc *desc, const char *material);
bool editor_duplicate(editor *of, const double offset[3]);
bool editor_delete(editor *of);
bool editor_group(editor *of);
bool editor_ungroup(editor *of);
/* By one place, later if `direction` is positive. */
bool editor_reorder(editor *of, int direction);
/* Into `parent`, before the child that now has `index`. It stays where it is in the world. */
bool editor_reparent(editor *of, uint32_t parent, uint32_t index);
bool editor_set_op(editor *of, kerf_op op);
/* An empty `id` is none. */
bool editor_rename(editor *of, const char *id);

/* ---- reshaping.c: within a step. `look` has the serial of the item that it replaces ---- */

/* editor_replace, for a new shape, transform or operation. */
bool editor_reshape(editor *of, const kerf_item *look);
/* The same for the one selected item, which a new rotation or scale leaves centred where it was. */
bool editor_take_numbers(editor *of, kerf_item look);

/* ---- painting.c ---- */

/* `side` may be WHOLE_BRUSH. */
bool editor_paint(editor *of, const char *material, int side);
/* Within a step. */
bool editor_paint_item(editor *of, uint32_t serial, const char *material, int side);
/* Within a step, after an item has changed its operation or its entity: in a .map, gives its faces
 * what their names mean there. */
bool editor_renew_paint(editor *of, uint32_t serial);
const char *editor_material(const editor *of, const kerf_item *brush, uint32_t side);
/* What an item would hold in that entity. In a .map, its materials and the class decide. */
kerf_contents editor_contents_in(const editor *of, const kerf_item *item,
                                 const kerf_entity *entity);

/* ---- keeping.c ---- */

bool editor_is_saved(const editor *of);
/* The level's path, once the saves that are under way have made it so. */
const char *editor_save_path(const editor *of);
/* Whether writing to `path` would replace something that the editor has not seen. */
bool editor_would_overwrite(const editor *of, const char *path);

/* These only start the work. A save makes `path` the level's. */
bool editor_save(editor *of, const char *path);
bool editor_export(editor *of, const char *path);
/* Sees to it that `sheets` will be of the level as it stands. True: they are already. */
bool editor_check(editor *of);

/* Takes in what the background writer has finished. True: there was something. */
bool editor_poll(editor *of);
void editor_take_result(void *user, writer_request *ran);

/* Adds a step to the journal, made forwards or backwards. */
bool editor_log(editor *of, const step *made, bool is_undone);
/* Writes the journal out. */
void editor_keep(editor *of);

#endif
