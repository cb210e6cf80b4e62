/* An editor on a file, as Builder opens one. */
#ifndef KERF_TEST_DESK_H
#define KERF_TEST_DESK_H

#include "../level/fixture.h"

#include "editor/drag.h"

typedef struct desk {
    kerf_level_options options;
    kerf_message error;
    kerf_level *level;
    journal journal;
    editor *editor;
} desk;

/* False: `error` has the cause. Close it either way. `asked` needs no allocator. */
bool desk_open(desk *made, fixture *f, editor_options asked, bool recovers);
/* As a kill would, it leaves the journal where it is. */
void desk_close(desk *made);
/* Writes a scene of these brushes to "a.json", and opens that. */
editor *desk_with(desk *made, fixture *f, const char *brushes);

/* With the meshes up to date. */
kerf_level_measures measures_of(editor *of);
/* Of every drawn triangle's corners, whatever their order. */
uint64_t digest_of(kerf_level *level);
/* The level as a scene. */
const char *text_of(const editor *of);

void select_only(editor *of, const char *id);
bool drag_by(editor *of, drag_kind kind, uint32_t part, double x, double y, double z);
void wait_for_requests(editor *of);

/* Selects something and does something to it, in steps of `unit`. It may be refused. */
void edit_at_random(editor *of, uint64_t *seed, double unit);
/* The same, with the steps that make, change and remove entities. */
void edit_entities_at_random(editor *of, uint64_t *seed, double unit);

/* Saves it where it was opened, and returns the file's text. */
const char *save_and_read(editor *of);

#endif
