/* Steps: made whole or not at all, undone and redone. Each holds both its directions from the
 * start, so neither an undo nor a redo can be over the budget. */
#include "editor/editor.h"

#include <kerf/meter.h>

static void release_change(editor *of, change *made)
{
    kerf_item_destroy(of->context.allocator, made->before.look);
    kerf_item_destroy(of->context.allocator, made->after.look);
}

static void release_step(editor *of, step *made)
{
    for (uint32_t i = 0; i < made->changes.count; i++) {
        release_change(of, &made->changes.items[i]);
    }
    KERF_RELEASE(of->context.allocator, &made->changes);
    *made = (step){0};
}

static void forget_steps_from(editor *of, uint32_t first)
{
    history *past = &of->history;
    while (past->steps.count > first) {
        release_step(of, &past->steps.items[--past->steps.count]);
    }
}

uint64_t editor_stamp(const editor *of)
{
    const history *past = &of->history;
    return past->done > 0 ? past->steps.items[past->done - 1].stamp : past->first_stamp;
}

void editor_forget_history(editor *of)
{
    history *past = &of->history;
    past->first_stamp = editor_stamp(of);
    past->done = 0;
    past->done_bytes = 0;
    forget_steps_from(of, 0);
    release_step(of, &past->open);
    KERF_RELEASE(of->context.allocator, &past->steps);
}

/* ---- Playing a step ---- */

/* Takes the level from having `*applied` of the step's changes to having `wanted`. */
static bool wind(editor *of, const step *made, uint32_t *applied, uint32_t wanted)
{
    while (*applied != wanted) {
        bool goes_on = *applied < wanted;
        const change *next = &made->changes.items[goes_on ? *applied : *applied - 1];
        if (!editor_set(of, next->serial, goes_on ? &next->after : &next->before)) {
            return false;
        }
        *applied = goes_on ? *applied + 1 : *applied - 1;
    }
    return true;
}

/* What comes back is selected, so that the user sees it. */
static void select_what_returns(editor *of, const step *made, bool is_undone)
{
    bool is_first = true;
    editor_settle_selection(of);
    for (uint32_t i = 0; i < made->changes.count; i++) {
        const change *each = &made->changes.items[is_undone ? made->changes.count - 1 - i : i];
        if (!editor_item(of, each->serial) ||
            (is_undone ? each->after : each->before).parent != 0) {
            continue;
        }
        if (is_first) {
            editor_select_none(of);
            is_first = false;
        }
        if (!editor_covers(of, each->serial)) {
            editor_select(of, each->serial, true);
        }
    }
}

static bool play(editor *of, bool is_undone)
{
    KERF_ZONE_AS(KERF_GEOMETRY, "edit.apply");
    history *past = &of->history;
    if (past->open.name || past->done == (is_undone ? 0 : past->steps.count)) {
        editor_tell(of, "Nothing to %s", is_undone ? "undo" : "redo");
        return false;
    }
    const step *made = &past->steps.items[past->done - is_undone];
    uint32_t start = is_undone ? made->changes.count : 0, applied = start;
    if (!wind(of, made, &applied, made->changes.count - start) ||
        !editor_log(of, made, is_undone)) {
        editor_report(of, false);
        of->is_broken |= !wind(of, made, &applied, start);
        return false;
    }
    past->done = is_undone ? past->done - 1 : past->done + 1;
    past->done_bytes = is_undone ? past->done_bytes - made->bytes : past->done_bytes + made->bytes;
    editor_keep(of);
    select_what_returns(of, made, is_undone);
    editor_tell(of, "%s: %s", is_undone ? "Undone" : "Redone", made->name);
    return true;
}

bool editor_undo(editor *of)
{
    return play(of, true);
}

bool editor_redo(editor *of)
{
    return play(of, false);
}

/* ---- Making a step ---- */

void editor_begin(editor *of, const char *name)
{
    if (of->history.open.name) {
        editor_end(of, true);
    }
    of->history.open = (step){name, .bytes = sizeof(step)};
    of->history.first_serial = of->draft.items.count;
}

void editor_cancel(editor *of)
{
    history *past = &of->history;
    uint32_t applied = past->open.changes.count;
    if (!past->open.name) {
        return;
    }
    of->is_broken |= !wind(of, &past->open, &applied, 0);
    release_step(of, &past->open);
    editor_settle_selection(of);
    /* The journal never hears of its serials, and must find no gap where they were. */
    of->draft.items.count = of->is_broken ? of->draft.items.count : past->first_serial;
}

bool editor_end(editor *of, bool ok)
{
    history *past = &of->history;
    bool is_empty = past->open.changes.count == 0;
    ok = ok &&
         (is_empty || (kerf_allocated(&of->context, KERF_RESERVE(of->context.allocator,
                                                                 &past->steps, past->done + 1)) &&
                       editor_log(of, &past->open, false)));
    if (!editor_report(of, ok) || is_empty) {
        editor_cancel(of);
        return ok;
    }
    forget_steps_from(of, past->done);
    past->open.stamp = ++past->last_stamp;
    past->done_bytes += past->open.bytes;
    past->steps.items[past->steps.count++] = past->open;
    past->done++;
    editor_tell(of, "%s", past->open.name);
    past->open = (step){0};
    editor_keep(of);
    editor_settle_selection(of);
    return true;
}

static uint64_t bytes_of(const change *made)
{
    /* Twice, for the room that its array has to grow. */
    return 2 * sizeof *made + (made->before.look ? kerf_item_bytes(made->before.look) : 0) +
           (made->after.look ? kerf_item_bytes(made->after.look) : 0);
}

static bool fits(editor *of, uint64_t open_bytes)
{
    const history *past = &of->history;
    uint64_t budget = of->asked.undo_bytes;
    return past->done_bytes + open_bytes <= budget ||
           KERF_FAIL(&of->context, KERF_FULL, 0,
                     "the step would not fit the undo budget of %.0f KiB. %s",
                     (double)budget / 1024,
                     open_bytes <= budget ? "Edit > Forget history makes room"
                                          : "Take a smaller one, or raise --set undo_kib");
}

/* A drag replaces one item over and over, and only the first and last looks matter. */
static change *change_to_amend(editor *of, const change *made)
{
    const step *open = &of->history.open;
    uint32_t index = made->before.look ? of->nodes.items[made->serial].change : UINT32_MAX;
    change *earlier = index < open->changes.count ? &open->changes.items[index] : NULL;
    return earlier && earlier->serial == made->serial && earlier->after.look && made->after.look
               ? earlier
               : NULL;
}

/* It takes over the looks. */
static bool record(editor *of, change made)
{
    step *open = &of->history.open;
    change *earlier = change_to_amend(of, &made), kept = made;
    if (earlier) {
        kept = *earlier;
        kept.after.look = made.after.look;
    }
    uint64_t bytes = open->bytes + bytes_of(&kept) - (earlier ? bytes_of(earlier) : 0);
    bool ok = fits(of, bytes) &&
              kerf_allocated(&of->context, KERF_RESERVE(of->context.allocator, &open->changes,
                                                        open->changes.count + 1)) &&
              editor_set(of, made.serial, &made.after);
    if (ok && earlier) {
        made.after.look = earlier->after.look;
        *earlier = kept;
    } else if (ok) {
        of->nodes.items[made.serial].change = open->changes.count;
        open->changes.items[open->changes.count++] = kept;
        made = (change){0};
    }
    open->bytes = ok ? bytes : open->bytes;
    release_change(of, &made);
    return ok;
}

static bool make_change(editor *of, uint32_t serial, standing after, const kerf_item *look)
{
    KERF_ZONE_AS(KERF_GEOMETRY, "edit.apply");
    if (!of->history.open.name) { /* it would be on the screen, and in no journal */
        return EDITOR_REFUSE(of, "that edit was interrupted by another");
    }
    const kerf_item *old = editor_item(of, serial);
    bool needs_old_look = old && (look || after.parent == 0);
    change made = {serial, .after = after};
    if (old) {
        made.before = (standing){old->parent->serial, kerf_link_index(&old->link),
                                 needs_old_look ? kerf_item_copy(&of->context, old) : NULL};
    }
    made.after.look = look ? kerf_item_copy(&of->context, look) : NULL;
    if ((needs_old_look && !made.before.look) || (look && !made.after.look)) {
        release_change(of, &made);
        return false;
    }
    if (made.after.look) {
        made.after.look->line = 0;
    }
    return record(of, made);
}

bool editor_replace(editor *of, uint32_t serial, const kerf_item *look)
{
    const kerf_item *old = editor_item(of, serial);
    return make_change(of, serial,
                       (standing){old->parent->serial, kerf_link_index(&old->link), NULL}, look);
}

bool editor_move(editor *of, uint32_t serial, uint32_t parent, uint32_t index)
{
    return make_change(of, serial, (standing){parent, index, NULL}, NULL);
}

uint32_t editor_insert(editor *of, const kerf_item *look, uint32_t parent, uint32_t index)
{
    uint32_t serial = of->draft.items.count;
    return make_change(of, serial, (standing){parent, index, NULL}, look) ? serial : 0;
}

bool editor_remove(editor *of, uint32_t serial)
{
    bool ok = true;
    for (const kerf_item *item = editor_item(of, serial); ok && item && item->children.top;) {
        ok =
            editor_remove(of, kerf_item_at(item, kerf_sequence_count(&item->children) - 1)->serial);
    }
    return ok && make_change(of, serial, (standing){0}, NULL);
}
