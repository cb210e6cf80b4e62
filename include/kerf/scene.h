/* The scene layer: meshes in chunks that any renderer can keep, cull and stream, and moving
 * objects.
 *
 * It calls no graphics API. Z is up, and matrices are in columns, with OpenGL's clip space. A
 * scene serves one thread at a time. base.h has the rules that every header follows. */
#ifndef KERF_SCENE_H
#define KERF_SCENE_H

#include <kerf/csg.h>
#include <kerf/pace.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kerf_scene kerf_scene;

/* Empty if `low` is above `high`. */
typedef struct kerf_bounds {
    float low[3], high[3];
} kerf_bounds;

KERF_API kerf_bounds kerf_bounds_empty(void);

static inline void kerf_bounds_add(kerf_bounds *bounds, const float point[3])
{
    for (int k = 0; k < 3; k++) {
        bounds->low[k] = point[k] < bounds->low[k] ? point[k] : bounds->low[k];
        bounds->high[k] = point[k] > bounds->high[k] ? point[k] : bounds->high[k];
    }
}

/* Makes `bounds` hold `other` too. True if it grew. */
KERF_API bool kerf_bounds_join(kerf_bounds *bounds, const kerf_bounds *other);

/* Whether they overlap or touch. */
static inline bool kerf_bounds_meet(const kerf_bounds *a, const kerf_bounds *b)
{
    bool meet = true;
    for (int k = 0; k < 3; k++) {
        meet &= a->low[k] <= b->high[k] && b->low[k] <= a->high[k];
    }
    return meet;
}

/* Triangles of one chunk and one material. Some may be vacant, as 0, 0, 0. */
typedef struct kerf_batch {
    uint32_t id; /* small, and used again once this batch is gone */
    uint32_t material;
    const kerf_vertex *vertices;
    const uint16_t *indices;
    uint32_t vertex_count, index_count;
    uint32_t vertex_capacity, index_capacity; /* the room that its buffers need */
    uint64_t revision; /* another after each change, and never another batch's */
    kerf_bounds bounds;
    bool is_retained; /* if not, draw it from these arrays */
} kerf_batch;

typedef struct kerf_upload {
    const kerf_batch *batch;
    bool is_new; /* first make its buffers, at its capacities */
    kerf_range vertices, indices;
} kerf_upload;

typedef struct kerf_scene_options {
    kerf_allocator allocator;
    /* The renderer's buffers. With no `upload`, nothing is retained. */
    void (*upload)(void *user, const kerf_upload *upload);
    void (*release)(void *user, uint32_t batch_id);
    void *user;
    uint64_t retained_bytes;   /* 256 MiB */
    float chunk_size;          /* 16 */
    uint32_t hidden_materials; /* a triangle whose material has any of these bits is left out */
    uint32_t max_objects;      /* 1,024 */
    uint32_t spawns_per_frame; /* later ones wait for a later frame. By default none do */
} kerf_scene_options;

KERF_API kerf_status kerf_scene_create(const kerf_scene_options *options, kerf_scene **scene);
KERF_API void kerf_scene_destroy(kerf_scene *scene);

/* ---- Geometry ---- */

#define KERF_MAX_SOURCES 1048576

/* Makes what the scene shows of `source`, a small number of the caller's, equal to `mesh`; a NULL
 * mesh removes it. `report` is that of the one update since the last sync, or NULL to take it all.
 * `material` is ORed into each triangle's, or stands for it if the mesh's `triangles` is NULL.
 * If memory runs out, part of the source is missing until its next sync. */
KERF_API kerf_status kerf_scene_sync(kerf_scene *scene, uint32_t source, const kerf_mesh *mesh,
                                     const kerf_update_report *report, uint32_t material);

/* Call before each frame's views. It uploads what has changed, and admits waiting objects. */
KERF_API void kerf_scene_begin_frame(kerf_scene *scene);

/* Of all that it has held. */
KERF_API kerf_bounds kerf_scene_bounds(const kerf_scene *scene);

/* ---- Views ---- */

typedef struct kerf_camera {
    float position[3];
    float forward[3], up[3]; /* +x, and +z */
    float degrees;           /* from the bottom of the picture to its top: 60 */
    float height;            /* of the picture, in the world. If set, there is no perspective */
    float aspect;            /* width over height: 1 */
    float nearest, farthest; /* 0.1 and 1,000 */
} kerf_camera;

/* From the world to clip space. */
KERF_API void kerf_camera_matrix(const kerf_camera *camera, float matrix[16]);

/* What a camera sees, with its defaults filled in. Use it to cull objects, or to aim a ray. */
typedef struct kerf_frustum {
    double eye[3], right[3], up[3], forward[3];
    double half_width, half_height; /* of the picture: at a distance of 1, if it has perspective */
    double nearest, farthest;
    bool has_perspective;
    double planes[6][4]; /* unit normals, positive inside */
    kerf_bounds bounds;  /* a little larger than it, and far quicker to test */
} kerf_frustum;

KERF_API kerf_frustum kerf_frustum_of(const kerf_camera *camera);

/* False only if no part of the box is in view. */
KERF_API bool kerf_frustum_meets(const kerf_frustum *view, const kerf_bounds *bounds);

/* By material, and always in one order. It lasts until the scene's next call that is not about
 * objects or lights; of pages, also only until the jobs' next commit. */
typedef struct kerf_batches {
    const kerf_batch *const *list;
    uint32_t count;
} kerf_batches;

/* What to draw. It allocates nothing. */
KERF_API kerf_batches kerf_scene_view(kerf_scene *scene, const kerf_camera *camera);
/* What is near a box, such as for a physics engine to collide with. */
KERF_API kerf_batches kerf_scene_batches_in(kerf_scene *scene, const kerf_bounds *bounds);

/* Makes a table of the chunks that a camera could have in view, by where it is and which way it
 * looks. It serves cameras no wider and no farther-seeing than `widest`. NULL drops it. */
KERF_API kerf_status kerf_scene_precompute_visibility(kerf_scene *scene, const kerf_camera *widest);

typedef struct kerf_light {
    float position[3], range;
    float direction[3], degrees; /* from the cone's axis to its edge. 0: it shines all round */
} kerf_light;

/* False only if the light cannot reach what any of the cameras sees. */
KERF_API bool kerf_scene_needs_shadow(kerf_scene *scene, const kerf_light *light,
                                      const kerf_camera *cameras, uint32_t camera_count);

/* ---- Moving objects ---- */

/* All zero names none. */
typedef struct kerf_object {
    uint32_t slot, serial;
} kerf_object;

/* One that is not finite is refused. */
typedef struct kerf_pose {
    float position[3];
    float quaternion[4]; /* x, y, z, w. All zero: not turned */
    float scale[3];      /* all zero: 1 */
} kerf_pose;

typedef struct kerf_placement {
    float local[16], world[16];
    kerf_bounds bounds; /* in the world */
} kerf_placement;

/* `bounds` are in its own frame, and `parent` may be none. KERF_FULL: the pool has no room.
 * KERF_TOO_DEEP: it would have more than KERF_MAX_DEPTH objects above it. */
KERF_API kerf_status kerf_object_spawn(kerf_scene *scene, const kerf_pose *pose,
                                       const kerf_bounds *bounds, kerf_object parent,
                                       kerf_object *object);
/* With its children. */
KERF_API kerf_status kerf_object_remove(kerf_scene *scene, kerf_object object);
/* An equal pose costs nothing more. */
KERF_API kerf_status kerf_object_sync(kerf_scene *scene, kerf_object object, const kerf_pose *pose);

/* Works out again only what has changed. NULL: it is gone, or is still waiting for its frame. */
KERF_API const kerf_placement *kerf_object_placement(kerf_scene *scene, kerf_object object);

/* Lowers the pool's size, or raises it again up to `max_objects`. No object is removed for it. */
KERF_API void kerf_scene_limit_objects(kerf_scene *scene, uint32_t count);

/* ---- Pages ---- */

#define KERF_PAGE_BYTES 16384

/* Passes a paged file of the scene's geometry to `write`, in order. `notes` go along for the
 * reader. KERF_NOT_FINITE: a vertex's position is not. */
KERF_API kerf_status kerf_scene_cook(const kerf_scene *scene, const void *notes,
                                     uint32_t note_bytes,
                                     bool (*write)(void *user, const void *bytes, size_t size),
                                     void *user);

typedef struct kerf_stream_options {
    /* False unless it read all `size` bytes. kerf_scene_open_pages calls it, and then the jobs'
     * workers do, even for a while after the scene is destroyed. The scene's allocator is used
     * until those reads end, so keep both working until the jobs are destroyed. */
    bool (*read)(void *user, uint64_t offset, void *bytes, size_t size);
    void *user;
    kerf_jobs *jobs;         /* which must outlive the scene. The caller commits them */
    uint64_t pool_bytes;     /* enough for all, up to 256 MiB */
    uint64_t timeout_ns;     /* 2 s */
    float preload_distance;  /* within which pages load before they are in view. By default any */
    uint32_t view_triangles; /* the most in a view, the nearest first. By default all */
} kerf_stream_options;

/* Makes a new scene show a paged file. The notes are bytes with no NUL after them, and last as long
 * as the scene; both pointers may be NULL.
 * KERF_IO_ERROR: `read` gave no header, as of a file that is missing or under 24 bytes.
 * KERF_BAD_FILE: it is no paged file, or its index is damaged or cut short.
 * KERF_LATER_VERSION: it needs a later Kerf. */
KERF_API kerf_status kerf_scene_open_pages(kerf_scene *scene, const kerf_stream_options *options,
                                           const void **notes, uint32_t *note_bytes);

/* Once a frame: asks for the pages that this camera needs most. True while some are still to come.
 */
KERF_API bool kerf_scene_stream(kerf_scene *scene, const kerf_camera *camera, uint64_t now_ns);

/* ---- Counts ---- */

/* Totals since the scene was made, but for the levels at the end. New ones will follow those. */
typedef enum kerf_scene_counter {
    KERF_CHUNKS_TESTED,
    KERF_CHUNKS_VISIBLE,
    KERF_TRIANGLES_SUBMITTED,
    KERF_TRIANGLES_RETAINED, /* those submitted from retained buffers */
    KERF_TRIANGLES_REBUILT,  /* put into batches, or moved within them */
    KERF_TRIANGLES_DROPPED,  /* in view, but not loaded or over the budget */
    KERF_UPLOADS,            /* a view of a batch that is not retained is one too */
    KERF_UPLOAD_BYTES,
    KERF_SHADOW_VIEWS_SKIPPED,
    KERF_SYNC_CALLS, /* of kerf_object_sync */
    KERF_MATRIX_REBUILDS,
    KERF_PAGE_READS,
    KERF_PAGE_FAILURES,
    KERF_PAGE_TIMEOUTS,
    KERF_OBJECTS_SPAWNED,
    KERF_OBJECTS_DEFERRED,
    KERF_OBJECTS_REJECTED,
    KERF_OBJECTS_ALIVE,
    KERF_OBJECTS_PEAK,
    KERF_RETAINED_BYTES,
    KERF_POOL_BYTES
} kerf_scene_counter;

KERF_API uint64_t kerf_scene_count(const kerf_scene *scene, kerf_scene_counter counter);
/* Such as "chunks_tested", which the meter has as "scene.chunks_tested". NULL past the last. */
KERF_API const char *kerf_scene_counter_name(kerf_scene_counter counter);

/* Passes the counts on to the meter. Call it at the end of each frame. */
KERF_API void kerf_scene_end_frame(kerf_scene *scene);

#ifdef __cplusplus
}
#endif

#endif
