/* Bake cuts, as a step that can be undone. */
#include "editor/editor.h"

void editor_tell_of_bake(editor *ed, const char *what, const kerf_bake_report *report)
{
    editor_tell(ed, "%s: %u cutter%s and %u other brush%s became %u plain one%s%s%s", what,
                report->cutters, report->cutters == 1 ? "" : "s", report->replaced,
                report->replaced == 1 ? "" : "es", report->pieces, report->pieces == 1 ? "" : "s",
                report->uncut_curves > 0 ? ". Cut curves are whole again" : "",
                report->lost_triangles > 0 ? ". Models' sheets are left out" : "");
}

bool editor_bake_cuts(editor *ed)
{
    kerf_bake bake = {0};
    editor_begin(ed, "Bake cuts");
    bool ok =
        kerf_call_succeeded(&ed->context, kerf_level_bake_cuts(ed->level, &bake, &ed->error)) &&
        (bake.change_count > 0 || EDITOR_REFUSE(ed, "the level has no cutter or model to bake"));
    for (uint32_t i = 0; ok && i < bake.change_count; i++) {
        const kerf_change *change = &bake.changes[i];
        ok = change->desc ? editor_insert(ed, change->desc, change->parent, change->index) != 0
                          : editor_remove(ed, change->serial);
    }
    if (!editor_end(ed, ok)) {
        return false;
    }
    editor_tell_of_bake(ed, "Baked", &bake.report);
    return true;
}
