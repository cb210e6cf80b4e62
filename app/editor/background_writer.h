/* Saves, exports and searches for warnings off the frame's thread. It replays the journal into a
 * level of its own, so the frame never copies or locks the one that it is editing. */
#ifndef KERF_EDITOR_BACKGROUND_WRITER_H
#define KERF_EDITOR_BACKGROUND_WRITER_H

#include "editor/journal.h"

#include <kerf/pace.h>

typedef enum request_kind { REQUEST_SAVE, REQUEST_EXPORT, REQUEST_CHECK } request_kind;

/* Only the serials of their brushes hold for the level that is being edited. */
typedef KERF_ARRAY(kerf_level_warning) warning_array;

typedef struct writer_request {
    request_kind kind;
    char path[KERF_PATH_SIZE];
    uint64_t stamp; /* the sender's name for the level as it stands */
    /* What came of it. */
    bool is_done;
    kerf_message error;
    warning_array warnings;
    kerf_write_report written;

    struct background_writer *writer;
    kerf_buffer steps; /* of the journal, when it was sent */
} writer_request;

typedef struct background_writer {
    kerf_level_options options;
    const journal *journal;
    kerf_output textures;   /* with only the folders of images */
    const char *level_path; /* that the level was read from; external maps count from it */
    /* It is called as the jobs are committed, and may take the warnings. */
    void (*report)(void *user, writer_request *request);
    void *user;
    kerf_jobs *jobs;
    /* The worker's alone. */
    kerf_level *copy;
    uint32_t replayed; /* bytes of the steps */
} background_writer;

/* The first six fields are set. With no `wake` there is no thread. End it whatever the result. */
bool background_writer_begin(background_writer *writer, kerf_context *context,
                             void (*wake)(void *user));
/* It first runs every request that it was sent. */
void background_writer_end(background_writer *writer);

bool background_writer_send(background_writer *writer, kerf_context *context, request_kind kind,
                            const char *path, uint64_t stamp);

#endif
