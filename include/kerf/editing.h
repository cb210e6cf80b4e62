/* What a level editor needs beyond level.h: changes that can be undone exactly, materials and
 * textures as a .map means them, warnings by brush, and a journal that outlives a crash.
 * Link libkerf-io. docs/editing.md is the guide.
 *
 * Every `error` may be NULL. base.h has the rules that every header follows. */
#ifndef KERF_EDITING_H
#define KERF_EDITING_H

#include <kerf/level.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Changes ----
 * A load gives serials to the entities' roots and all that they hold, from 1 and in their order. A
 * new brush takes a higher one. So the same file and the same changes give the same serials. */

/* None if no brush has that serial now. */
kerf_level_brush kerf_level_brush_at(const kerf_level *level, uint32_t serial);

/* One more than the highest that it has given. */
uint32_t kerf_level_next_serial(const kerf_level *level);

/* An entity, without its brushes and curves. */
typedef struct kerf_entity_desc {
    const kerf_key *keys; /* no two have the same name */
    uint32_t key_count;
    uint32_t source; /* ties it to its text in the level's .map. It is 0 for a new entity */
} kerf_entity_desc;

/* Says where a brush or a group is to stand, and what it is to be:
 * - With no `parent` it is removed. A group must be empty by then.
 * - With no `desc` it moves.
 * - With both, one that is there is replaced in its old place. A group stays a group, and keeps its
 *   children. One that is not there is inserted: a removed brush that comes back, or a new one with
 *   kerf_level_next_serial.
 *
 * An entity goes by the serial of its root, and has no `parent` or `desc`:
 * - With no `entity` it is removed, and its worlds with it. It must have no brush or curve by then.
 * - With one, an entity that is there gets those keys. One that is not there is inserted at `index`
 *   among the entities. A .map keeps its entities in their order, so put a new one last.
 * Inserting or removing an entity changes the kerf_entity_id of each that follows it. */
typedef struct kerf_change {
    uint32_t serial;
    uint32_t parent; /* the serial of a group or of an entity's root, or 0 */
    uint32_t index;  /* among that one's children, once the change is made */
    const kerf_level_brush_desc *desc;
    const kerf_entity_desc *entity;
} kerf_change;

/* Unlike the edits of level.h, it takes the description just as it is. So a copy of what
 * kerf_level_describe_brush gave puts a brush back exactly, even to its text in a saved .map. Set
 * the `line` of a description that you have changed to 0. The meshes wait for the next update. */
kerf_status kerf_level_apply(kerf_level *level, const kerf_change *change, kerf_message *error);

/* What kerf_level_describe_brush gives points into the brush, and a change to that brush frees it.
 * So copy a description that an undo or a journal will need afterwards. `memory` has
 * kerf_desc_size bytes, aligned as malloc's are, and the copy is at its start. */
size_t kerf_desc_size(const kerf_level_brush_desc *desc);
kerf_level_brush_desc *kerf_desc_copy(const kerf_level_brush_desc *desc, void *memory);

/* ---- Entities ---- */

/* For a change that puts the entity back. Its keys last until that entity next changes. */
kerf_status kerf_level_entity_desc(const kerf_level *level, kerf_entity_id entity,
                                   kerf_entity_desc *desc);

/* As kerf_desc_size and kerf_desc_copy. */
size_t kerf_entity_desc_size(const kerf_entity_desc *desc);
kerf_entity_desc *kerf_entity_desc_copy(const kerf_entity_desc *desc, void *memory);

/* Refuses, with the reason, keys that a save to `path` could not hold or would give another
 * meaning. Ask before you apply what a user has typed. `serial` is the change's. Keys that the
 * entity has already are not held against it. */
kerf_status kerf_level_check_keys(const kerf_level *level, uint32_t serial,
                                  const kerf_entity_desc *desc, const char *path,
                                  kerf_message *error);

/* What its class and keys make of a plain brush in a .map: KERF_TRIGGER for a trigger_once, say.
 * KERF_SOLID if they change nothing, or the id is stale. */
kerf_contents kerf_level_class_contents(const kerf_level *level, kerf_entity_id entity);

/* ---- Materials and textures ----
 * These work out a description for a change, and change no brush. What kerf_level_paint or
 * kerf_level_project gives it outlasts any change, until the same function is next called. */

/* Whether it was loaded from a .map. There, materials' names and entities' classes decide what is
 * drawn and what each brush holds. */
bool kerf_level_is_map(const kerf_level *level);

/* The contents that a brush would have at the top level of that entity. Within a group it has the
 * outermost group's, so give a new group the contents of the brushes that are to move into it. */
kerf_contents kerf_level_contents_in(const kerf_level *level, const kerf_level_brush_desc *desc,
                                     kerf_entity_id entity);

enum { KERF_ALL_SIDES = -1, KERF_NO_SIDE = -2 };

/* Describes the brush with `material` on one side, or on all. In a .map it also gets the bits and
 * the contents that the names would give it in a saved file. Use KERF_NO_SIDE for those alone, once
 * a brush has another operation or entity. `material` is from kerf_level_add_material. */
kerf_status kerf_level_paint(kerf_level *level, kerf_level_brush brush, int side, uint32_t material,
                             kerf_level_brush_desc *painted, kerf_message *error);

/* One side of a convex brush as the mesh shows it: with its material, and with its mapping in the
 * level's frame, even if that is the default projection. */
kerf_status kerf_level_describe_side(const kerf_level *level, kerf_level_brush brush, uint32_t side,
                                     kerf_side *shown);

typedef struct kerf_texel_density {
    double per_unit;
    bool is_in_texels; /* otherwise it counts whole images */
} kerf_texel_density;

typedef struct kerf_projection {
    kerf_level_brush parent;    /* the group that the brush is to go in, or none */
    kerf_world *neighbours;     /* whose faces near the brush give the density, or NULL */
    kerf_texel_density density; /* failing those. All zero: what the level's format has */
} kerf_projection;

/* Gives the kernel's default projection, at a texel density, to each side that has no mapping. A
 * description that the kernel would refuse is left as it is. */
kerf_status kerf_level_project(kerf_level *level, const kerf_projection *projection,
                               kerf_brush_desc *desc);

/* The density at which every side of the brush has that projection. Otherwise all zero. Project
 * such a brush again when its shape changes, and its textures will not stretch. */
kerf_status kerf_level_projected_density(const kerf_level *level, kerf_level_brush brush,
                                         kerf_texel_density *density);

/* ---- Baking cuts ---- */

typedef struct kerf_bake {
    const kerf_change *changes; /* with their descriptions, they last until the next bake */
    uint32_t change_count;
    kerf_bake_report report;
} kerf_bake;

/* Works out the changes that leave the level with no cutter and no model, but with the same solid
 * and the same textures, as plain convex brushes. Brushes that nothing cuts are not among them.
 *
 * It updates the meshes, and changes no brush. Give the changes to kerf_level_apply in their order,
 * before any other edit, and they make one step for an undo or a journal. Each only removes or only
 * inserts. */
kerf_status kerf_level_bake_cuts(kerf_level *level, kerf_bake *bake, kerf_message *error);

/* ---- Warnings ---- */

typedef struct kerf_level_warning {
    kerf_warning_kind kind;
    kerf_level_brush brushes[2];
    double position[3];
} kerf_level_warning;

/* Those of kerf_world_warnings, for every drawn world. It updates the meshes. The list lasts until
 * the next such call or kerf_level_check. */
kerf_status kerf_level_warnings(kerf_level *level, const kerf_level_warning **warnings,
                                uint32_t *count, kerf_message *error);

/* ---- Journals ----
 * A journal is text: a level as it was opened, and then a line for each step of changes. Write each
 * piece to the end of a file as you get it. However that file is cut short, its whole steps can be
 * recovered. The bytes of a `text` last until the next of these calls, or the next save. */

#define KERF_MAX_JOURNAL_BYTES 0x7FFFFFFFu

/* kerf_level_load_from, and `text` gets the start of a journal. Messages then call a brush by its
 * serial, and saves are checked against the external maps as they were at this load. */
kerf_status kerf_journal_start(kerf_level *level, const kerf_file *file, kerf_file *text,
                               kerf_message *error);

/* The line for one step. A step with no changes marks the level as saved. */
kerf_status kerf_journal_step(kerf_level *level, const kerf_change *changes, uint32_t count,
                              kerf_file *text);

/* A journal names models from its level's folder. Before you keep it beside another file, as after
 * a "Save as", add this line to it. The line is empty if none is needed. */
kerf_status kerf_journal_move(kerf_level *level, const char *path, kerf_file *text);

/* Loads the level from a journal of any release, as if from `level_path`, and makes its steps.
 * The file at `level_path` is not read. `text` may be NULL. It gets the journal to go on from,
 * which has only whole steps, in today's version. If a step is refused, the call fails, but the
 * level and `text` have the steps before that one. After any other failure `text` is empty. */
kerf_status kerf_journal_recover(kerf_level *level, const char *level_path,
                                 const kerf_file *journal, kerf_file *text, kerf_message *error);

/* Makes the steps of more lines, so that a second level can follow the first on another thread.
 * The meshes wait for the next update. A step that is refused may be left half made. */
kerf_status kerf_journal_replay(kerf_level *level, const char *steps, size_t size,
                                kerf_message *error);

/* How many steps follow its last mark of a save. `allocator` may be NULL. */
kerf_status kerf_journal_count_unsaved(const kerf_allocator *allocator, const kerf_file *journal,
                                       uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
