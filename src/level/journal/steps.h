/* A journal's steps: each is a line of JSON that lists changes. See docs/saving.md. */
#ifndef KERF_LEVEL_JOURNAL_STEPS_H
#define KERF_LEVEL_JOURNAL_STEPS_H

#include "level/editing/change.h"
#include "level/scene/write.h"

/* Adds the line and its end. A lack of memory sticks to the buffer. */
void kerf_steps_write(const kerf_scene_names *names, const kerf_change *changes, uint32_t count,
                      kerf_buffer *out);

/* A line among the steps which says that the journal now lies beside another file. It holds the
 * name by which that file would call the one that the level was opened as. The last such line
 * counts. */
void kerf_steps_write_move(const char *name, kerf_buffer *out);
/* Adds that name and a NUL, or nothing if there is no such line. */
bool kerf_steps_find_move(kerf_context *context, const char *text, size_t size, kerf_buffer *name);

/* What steps are made to. */
typedef struct kerf_step_target {
    kerf_document *document;
    kerf_materials *materials;
    const char *path; /* of the level, from whose folder the paths of models count */
    /* For the upgrade from version 1. If it is set, it is called after each change, and the steps
     * stop when it fails. */
    bool (*on_change)(void *user, const kerf_change *made);
    void *user;
    const char **refused_step; /* gets the start of the line that fails, unless it is NULL */
} kerf_step_target;

/* Makes the steps of whole lines, the first of which is `line`. */
bool kerf_steps_replay(kerf_context *context, const kerf_step_target *target, const char *text,
                       size_t size, uint32_t line);

/* Of whole lines: how many steps follow the last one that has no changes. */
uint32_t kerf_steps_count_unsaved(const char *text, size_t size);

#endif
