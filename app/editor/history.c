/* The undo history. A step is a list of changes that is made whole or not at all. It keeps each
 * change with its reverse, and the memory for both counts against the undo budget when the step is
 * first made. So an undo or a redo needs no more of the budget. */
#include "editor/editor.h"

#include <kerf/meter.h>

static void release_change(editor *ed, const reversible_change *change)
{
    desc_free(ed->context.allocator, change->undo.desc);
    desc_free(ed->context.allocator, change->redo.desc);
    keys_free(ed->context.allocator, change->undo.entity);
    keys_free(ed->context.allocator, change->redo.entity);
}

/* Whether it says what an item is to be, and not only where. */
static bool describes(const kerf_change *change)
{
    return change->desc || change->entity;
}

static void release_step(editor *ed, step *made)
{
    for (uint32_t i = 0; i < made->changes.count; i++) {
        release_change(ed, &made->changes.items[i]);
    }
    KERF_RELEASE(ed->context.allocator, &made->changes);
    *made = (step){0};
}

static void forget_steps_from(editor *ed, uint32_t first)
{
    history *past = &ed->history;
    while (past->steps.count > first) {
        release_step(ed, &past->steps.items[--past->steps.count]);
    }
}

uint64_t editor_stamp(const editor *ed)
{
    const history *past = &ed->history;
    return past->done > 0 ? past->steps.items[past->done - 1].stamp : past->first_stamp;
}

void editor_forget_history(editor *ed)
{
    history *past = &ed->history;
    past->first_stamp = editor_stamp(ed);
    past->done = 0;
    past->done_bytes = 0;
    forget_steps_from(ed, 0);
    release_step(ed, &past->open);
    KERF_RELEASE(ed->context.allocator, &past->steps);
}

/* ---- Playing a step ---- */

/* Takes the level from having `*applied` of the step's changes to having `wanted`. */
static bool seek(editor *ed, const step *made, uint32_t *applied, uint32_t wanted)
{
    while (*applied != wanted) {
        bool goes_on = *applied < wanted;
        const reversible_change *next = &made->changes.items[goes_on ? *applied : *applied - 1];
        if (!editor_apply(ed, goes_on ? &next->redo : &next->undo)) {
            return false;
        }
        *applied = goes_on ? *applied + 1 : *applied - 1;
    }
    return true;
}

/* What comes back is selected, so that the user sees it. */
static void select_what_returns(editor *ed, const step *made, bool is_undone)
{
    bool is_first = true;
    editor_settle_selection(ed);
    for (uint32_t i = 0; i < made->changes.count; i++) {
        const reversible_change *each =
            &made->changes.items[is_undone ? made->changes.count - 1 - i : i];
        const kerf_change *was = is_undone ? &each->redo : &each->undo;
        if (!item_exists(ed->level, was->serial) || was->parent != 0 || was->entity) {
            continue;
        }
        if (is_first) {
            editor_select_none(ed);
            is_first = false;
        }
        if (!editor_covers(ed, was->serial)) {
            editor_select(ed, was->serial, true);
        }
    }
}

static bool play(editor *ed, bool is_undone)
{
    KERF_ZONE_AS(KERF_GEOMETRY, "edit.apply");
    history *past = &ed->history;
    if (past->open.name || past->done == (is_undone ? 0 : past->steps.count)) {
        editor_tell(ed, "Nothing to %s", is_undone ? "undo" : "redo");
        return false;
    }
    const step *made = &past->steps.items[past->done - is_undone];
    uint32_t start = is_undone ? made->changes.count : 0, applied = start;
    if (!seek(ed, made, &applied, made->changes.count - start) ||
        !editor_log(ed, made, is_undone)) {
        editor_report(ed, false);
        ed->is_broken |= !seek(ed, made, &applied, start);
        return false;
    }
    past->done = is_undone ? past->done - 1 : past->done + 1;
    past->done_bytes = is_undone ? past->done_bytes - made->bytes : past->done_bytes + made->bytes;
    editor_flush_journal(ed);
    select_what_returns(ed, made, is_undone);
    editor_tell(ed, "%s: %s", is_undone ? "Undone" : "Redone", made->name);
    return true;
}

bool editor_undo(editor *ed)
{
    return play(ed, true);
}

bool editor_redo(editor *ed)
{
    return play(ed, false);
}

/* ---- Making a step ---- */

void editor_begin(editor *ed, const char *name)
{
    if (ed->history.open.name) {
        editor_end(ed, true);
    }
    ed->history.open = (step){name, .bytes = sizeof(step)};
}

void editor_cancel(editor *ed)
{
    history *past = &ed->history;
    uint32_t applied = past->open.changes.count;
    if (!past->open.name) {
        return;
    }
    ed->is_broken |= !seek(ed, &past->open, &applied, 0);
    release_step(ed, &past->open);
    editor_settle_selection(ed);
}

bool editor_end(editor *ed, bool ok)
{
    history *past = &ed->history;
    bool is_empty = past->open.changes.count == 0;
    ok = ok &&
         (is_empty || (kerf_allocated(&ed->context, KERF_RESERVE(ed->context.allocator,
                                                                 &past->steps, past->done + 1)) &&
                       editor_log(ed, &past->open, false)));
    if (!editor_report(ed, ok) || is_empty) {
        editor_cancel(ed);
        return ok;
    }
    forget_steps_from(ed, past->done);
    past->open.stamp = ++past->last_stamp;
    past->done_bytes += past->open.bytes;
    past->steps.items[past->steps.count++] = past->open;
    past->done++;
    editor_tell(ed, "%s", past->open.name);
    past->open = (step){0};
    editor_flush_journal(ed);
    editor_settle_selection(ed);
    return true;
}

static uint64_t bytes_of(const reversible_change *change)
{
    /* Twice, for the room that its array has to grow. */
    return 2 * sizeof *change + kerf_desc_size(change->undo.desc) +
           kerf_desc_size(change->redo.desc) + kerf_entity_desc_size(change->undo.entity) +
           kerf_entity_desc_size(change->redo.entity);
}

static bool fits(editor *ed, uint64_t open_bytes)
{
    const history *past = &ed->history;
    uint64_t budget = ed->settings.undo_bytes;
    return past->done_bytes + open_bytes <= budget ||
           KERF_FAIL(&ed->context, KERF_FULL, 0,
                     "the step would not fit the undo budget of %.0f KiB. %s",
                     (double)budget / 1024,
                     open_bytes <= budget ? "Edit > Forget history makes room"
                                          : "Take a smaller one, or raise --set undo_kib");
}

/* A drag replaces one item over and over, and only the first and last descriptions matter. */
static reversible_change *change_to_amend(editor *ed, const reversible_change *change)
{
    const step *open = &ed->history.open;
    uint32_t serial = change->redo.serial;
    if (!describes(&change->undo) || !describes(&change->redo) ||
        ed->states.items[serial].change >= open->changes.count) {
        return NULL;
    }
    reversible_change *earlier = &open->changes.items[ed->states.items[serial].change];
    return earlier->redo.serial == serial && describes(&earlier->redo) ? earlier : NULL;
}

/* Makes the change, and adds it to the open step, or amends an earlier change to the same item. It
 * takes over both descriptions. Whichever the step does not keep is left in `change`, and freed. */
static bool record(editor *ed, reversible_change change)
{
    step *open = &ed->history.open;
    reversible_change *earlier = change_to_amend(ed, &change), kept = change;
    if (earlier) {
        kept = *earlier;
        kept.redo.desc = change.redo.desc;
        kept.redo.entity = change.redo.entity;
    }
    uint64_t bytes = open->bytes + bytes_of(&kept) - (earlier ? bytes_of(earlier) : 0);
    /* An amendment needs no room, and making some would move `earlier`. */
    bool ok = fits(ed, bytes) &&
              kerf_allocated(&ed->context, KERF_RESERVE(ed->context.allocator, &open->changes,
                                                        open->changes.count + !earlier)) &&
              editor_apply(ed, &change.redo);
    if (ok && earlier) {
        change.redo = earlier->redo;
        *earlier = kept;
    } else if (ok) {
        ed->states.items[change.redo.serial].change = open->changes.count;
        open->changes.items[open->changes.count++] = kept;
        change = (reversible_change){0};
    }
    open->bytes = ok ? bytes : open->bytes;
    release_change(ed, &change);
    return ok;
}

static bool make_change(editor *ed, kerf_change wanted)
{
    KERF_ZONE_AS(KERF_GEOMETRY, "edit.apply");
    if (!ed->history.open.name) { /* it would be on the screen, and in no journal */
        return EDITOR_REFUSE(ed, "that edit was interrupted by another");
    }
    const level_item old = editor_item(ed, wanted.serial);
    reversible_change change = {{wanted.serial, old.parent, .index = old.index},
                                {wanted.serial, wanted.parent, .index = wanted.index}};
    bool ok = true;
    if (is_root(&old)) {
        const kerf_entity_desc keys = keys_of(ed->level, old.serial);
        ok = (change.undo.entity = keys_copy(&ed->context, &keys)) != NULL;
    } else if (old.serial && (wanted.desc || wanted.parent == 0)) {
        ok = (change.undo.desc = desc_copy(&ed->context, &old.desc)) != NULL;
    }
    if (ok && wanted.entity) {
        ok = (change.redo.entity = keys_copy(&ed->context, wanted.entity)) != NULL;
    }
    if (ok && wanted.desc) {
        kerf_level_brush_desc edited = *wanted.desc;
        edited.line = 0;
        ok = (change.redo.desc = desc_copy(&ed->context, &edited)) != NULL;
    }
    if (!ok) {
        release_change(ed, &change);
    }
    return ok && record(ed, change);
}

bool editor_replace(editor *ed, uint32_t serial, const kerf_level_brush_desc *desc)
{
    const level_item old = editor_item(ed, serial);
    return make_change(ed, (kerf_change){serial, old.parent, old.index, .desc = desc});
}

bool editor_move(editor *ed, uint32_t serial, uint32_t parent, uint32_t index)
{
    return make_change(ed, (kerf_change){serial, parent, .index = index});
}

uint32_t editor_insert(editor *ed, const kerf_level_brush_desc *desc, uint32_t parent,
                       uint32_t index)
{
    uint32_t serial = kerf_level_next_serial(ed->level);
    return make_change(ed, (kerf_change){serial, parent, index, .desc = desc}) ? serial : 0;
}

bool editor_replace_keys(editor *ed, uint32_t root, const kerf_entity_desc *keys)
{
    return make_change(ed, (kerf_change){root, .entity = keys});
}

uint32_t editor_insert_entity(editor *ed, const kerf_entity_desc *keys)
{
    const kerf_change change = {kerf_level_next_serial(ed->level),
                                .index = kerf_level_entity_count(ed->level), .entity = keys};
    return make_change(ed, change) ? change.serial : 0;
}

bool editor_remove(editor *ed, uint32_t serial)
{
    bool ok = true;
    for (uint32_t i = editor_item(ed, serial).child_count; ok && i-- > 0;) {
        ok = editor_remove(ed, child_of(ed->level, serial, i));
    }
    return ok && make_change(ed, (kerf_change){.serial = serial});
}
