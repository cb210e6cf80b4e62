/* Saves, exports and searches for warnings off the frame's thread. It replays the journal into a
 * level of its own, so the frame never copies or locks the one that it is editing. */
#ifndef KERF_EDITOR_BACKGROUND_WRITER_H
#define KERF_EDITOR_BACKGROUND_WRITER_H

#include "editor/draft.h"
#include "editor/journal.h"
#include "level/images/find.h"

#include <kerf/pace.h>

typedef enum request_kind { REQUEST_SAVE, REQUEST_EXPORT, REQUEST_CHECK } request_kind;

/* One of the kernel's warnings. */
typedef struct sheet {
    uint32_t serials[2];
    double position[3];
} sheet;

typedef KERF_ARRAY(sheet) sheet_array;

typedef struct writer_request {
    request_kind kind;
    char path[KERF_PATH_SIZE];
    uint64_t stamp; /* the sender's name for the level as it stands */
    /* What came of it. */
    bool is_done;
    kerf_message error;
    sheet_array sheets;

    struct background_writer *by;
    kerf_buffer steps;
} writer_request;

typedef struct background_writer {
    kerf_level_options options;
    journal *follows;
    kerf_texture_folders textures;
    const char *level_path; /* that the journal's base was read from; external maps count from it */
    void (*report)(void *user,
                   writer_request *ran); /* as the jobs are committed. It may take the sheets */
    void *user;
    kerf_jobs *jobs;
    /* The worker's alone. */
    draft twin;
    uint32_t replayed; /* bytes of the steps */
} background_writer;

/* The first six fields are set. With no `wake` there is no thread. End it whatever the result. */
bool background_writer_begin(background_writer *made, kerf_context *context,
                             void (*wake)(void *user));
/* It first runs every request that it was sent. */
void background_writer_end(background_writer *made);

bool background_writer_send(background_writer *by, kerf_context *context, request_kind kind,
                            const char *path, uint64_t stamp);

#endif
