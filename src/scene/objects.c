/* A fixed pool of moving objects, in a transform hierarchy that is evaluated lazily.
 *
 * A handle is a slot and a serial number, so a stale one is detected. A world matrix is computed
 * only when it is asked for, and only if the object has moved or its parent's matrix has a new
 * version. Spawns beyond a frame's share wait in a queue for later frames. */
#include "scene/state.h"

#include <math.h>
#include <string.h>

typedef struct slot {
    kerf_pose pose;
    kerf_bounds bounds;
    kerf_placement placement;
    uint32_t serial; /* odd while it is alive */
    uint32_t parent, children, depth;
    uint32_t previous, next;          /* among those that wait; `next` also among the free */
    uint64_t version, parent_version; /* of the world matrices, when this one's was made */
    bool has_moved, is_waiting;
} slot;

struct kerf_objects {
    uint32_t limit, used, first_free;
    uint32_t first_waiting, last_waiting;
    uint32_t admitted; /* in this frame */
    uint64_t version;
    slot slots[];
};

static size_t pool_bytes(const kerf_scene *scene)
{
    return sizeof(kerf_objects) + scene->options.max_objects * sizeof(slot);
}

bool kerf_objects_create(kerf_scene *scene)
{
    scene->objects = kerf_alloc(scene->allocator, pool_bytes(scene));
    if (scene->objects) {
        *scene->objects =
            (kerf_objects){scene->options.max_objects, .first_free = KERF_NO_INDEX,
                           .first_waiting = KERF_NO_INDEX, .last_waiting = KERF_NO_INDEX};
    }
    return scene->objects != NULL;
}

void kerf_objects_destroy(kerf_scene *scene)
{
    kerf_free(scene->allocator, scene->objects, pool_bytes(scene));
}

void kerf_scene_limit_objects(kerf_scene *scene, uint32_t count)
{
    scene->objects->limit = KERF_MIN(count, scene->options.max_objects);
}

static slot *find(const kerf_scene *scene, kerf_object object)
{
    kerf_objects *pool = scene->objects;
    bool is_alive = object.slot < pool->used && object.serial % 2 &&
                    pool->slots[object.slot].serial == object.serial;
    return is_alive ? &pool->slots[object.slot] : NULL;
}

/* ---- Coming and going ---- */

static void start_waiting(kerf_objects *pool, uint32_t index)
{
    slot *object = &pool->slots[index];
    object->is_waiting = true;
    object->previous = pool->last_waiting;
    object->next = KERF_NO_INDEX;
    *(object->previous == KERF_NO_INDEX ? &pool->first_waiting
                                        : &pool->slots[object->previous].next) = index;
    pool->last_waiting = index;
}

static void stop_waiting(kerf_objects *pool, slot *object)
{
    KERF_ASSERT(object->is_waiting);
    uint32_t previous = object->previous, next = object->next;
    object->is_waiting = false;
    *(previous == KERF_NO_INDEX ? &pool->first_waiting : &pool->slots[previous].next) = next;
    *(next == KERF_NO_INDEX ? &pool->last_waiting : &pool->slots[next].previous) = previous;
}

/* False: this frame has had its share. */
static bool admit_one(kerf_scene *scene)
{
    uint32_t share = scene->options.spawns_per_frame;
    bool has_room = share == 0 || scene->objects->admitted < share;
    scene->objects->admitted += has_room;
    return has_room;
}

void kerf_objects_admit(kerf_scene *scene)
{
    kerf_objects *pool = scene->objects;
    pool->admitted = 0;
    while (pool->first_waiting != KERF_NO_INDEX && admit_one(scene)) {
        stop_waiting(pool, &pool->slots[pool->first_waiting]);
    }
}

static bool is_finite(const kerf_pose *pose)
{
    bool is = isfinite(pose->quaternion[3]);
    for (int k = 0; k < 3; k++) {
        is &= isfinite(pose->position[k]) && isfinite(pose->quaternion[k]) &&
              isfinite(pose->scale[k]);
    }
    return is;
}

kerf_status kerf_object_spawn(kerf_scene *scene, const kerf_pose *pose, const kerf_bounds *bounds,
                              kerf_object parent, kerf_object *object)
{
    kerf_objects *pool = scene->objects;
    slot *parent_slot = find(scene, parent);
    if (!pose || !bounds || !object) {
        return KERF_BAD_ARGUMENT;
    }
    if (!is_finite(pose)) {
        return KERF_NOT_FINITE;
    }
    if (parent.serial != 0 && (!parent_slot || parent_slot->depth == KERF_MAX_DEPTH)) {
        return parent_slot ? KERF_TOO_DEEP : KERF_STALE_ID;
    }
    if (scene->counts[KERF_OBJECTS_ALIVE] >= pool->limit) {
        scene->counts[KERF_OBJECTS_REJECTED]++;
        return KERF_FULL;
    }
    bool is_fresh = pool->first_free == KERF_NO_INDEX;
    uint32_t index = is_fresh ? pool->used++ : pool->first_free;
    KERF_ASSERT(index < scene->options.max_objects);
    slot *created = &pool->slots[index];
    *object = (kerf_object){index, is_fresh ? 1 : created->serial + 1};
    pool->first_free = is_fresh ? KERF_NO_INDEX : created->next;
    *created = (slot){*pose, *bounds, .serial = object->serial,
                      .parent = parent_slot ? parent.slot : KERF_NO_INDEX, .has_moved = true};
    if (!admit_one(scene)) {
        start_waiting(pool, index);
        scene->counts[KERF_OBJECTS_DEFERRED]++;
    }
    if (parent_slot) {
        parent_slot->children++;
        created->depth = parent_slot->depth + 1;
    }
    scene->counts[KERF_OBJECTS_SPAWNED]++;
    scene->counts[KERF_OBJECTS_ALIVE]++;
    scene->counts[KERF_OBJECTS_PEAK] =
        KERF_MAX(scene->counts[KERF_OBJECTS_PEAK], scene->counts[KERF_OBJECTS_ALIVE]);
    return KERF_OK;
}

kerf_status kerf_object_remove(kerf_scene *scene, kerf_object object)
{
    kerf_objects *pool = scene->objects;
    slot *removed = find(scene, object);
    if (!removed) {
        return KERF_STALE_ID;
    }
    for (uint32_t i = 0; removed->children > 0; i++) {
        KERF_ASSERT(i < pool->used);
        if (pool->slots[i].parent == object.slot) {
            kerf_object_remove(scene, (kerf_object){i, pool->slots[i].serial});
        }
    }
    if (removed->parent != KERF_NO_INDEX) {
        pool->slots[removed->parent].children--;
    }
    if (removed->is_waiting) {
        stop_waiting(pool, removed);
    }
    removed->serial++;
    removed->next = pool->first_free;
    pool->first_free = object.slot;
    scene->counts[KERF_OBJECTS_ALIVE]--;
    return KERF_OK;
}

/* ---- Matrices ---- */

static bool are_equal(const float *a, const float *b, int count)
{
    while (count > 0 && a[count - 1] == b[count - 1]) {
        count--;
    }
    return count == 0;
}

kerf_status kerf_object_sync(kerf_scene *scene, kerf_object object, const kerf_pose *pose)
{
    slot *moving = find(scene, object);
    if (!moving || !pose) {
        return moving ? KERF_BAD_ARGUMENT : KERF_STALE_ID;
    }
    if (!is_finite(pose)) {
        return KERF_NOT_FINITE;
    }
    scene->counts[KERF_SYNC_CALLS]++;
    moving->has_moved |= !are_equal(moving->pose.position, pose->position, 3) ||
                         !are_equal(moving->pose.quaternion, pose->quaternion, 4) ||
                         !are_equal(moving->pose.scale, pose->scale, 3);
    moving->pose = *pose;
    return KERF_OK;
}

static void compose(const kerf_pose *pose, float matrix[16])
{
    const float *q = pose->quaternion, x = q[0], y = q[1], z = q[2], w = q[3];
    float norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    const float rotation[9] = {
        1 - s * (y * y + z * z), s * (x * y + z * w),     s * (x * z - y * w),
        s * (x * y - z * w),     1 - s * (x * x + z * z), s * (y * z + x * w),
        s * (x * z + y * w),     s * (y * z - x * w),     1 - s * (x * x + y * y)};
    bool has_scale = !are_equal(pose->scale, (const float[3]){0}, 3);
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) {
            matrix[4 * column + row] =
                rotation[3 * column + row] * (has_scale ? pose->scale[column] : 1);
        }
        matrix[4 * column + 3] = 0;
        matrix[12 + column] = pose->position[column];
    }
    matrix[15] = 1;
}

static void multiply(const float a[16], const float b[16], float product[16])
{
    for (int i = 0; i < 16; i++) {
        product[i] = 0;
        for (int k = 0; k < 4; k++) {
            product[i] += a[4 * k + i % 4] * b[i - i % 4 + k];
        }
    }
}

/* The axis-aligned box around a transformed box. Each term of the product is taken at whichever
 * end makes it least, or greatest. */
static kerf_bounds transform_bounds(const kerf_bounds *bounds, const float matrix[16])
{
    kerf_bounds moved;
    for (int row = 0; row < 3; row++) {
        if (bounds->low[row] > bounds->high[row]) {
            return *bounds; /* what is empty stays so */
        }
        moved.low[row] = moved.high[row] = matrix[12 + row];
        for (int k = 0; k < 3; k++) {
            float a = matrix[4 * k + row] * bounds->low[k],
                  b = matrix[4 * k + row] * bounds->high[k];
            moved.low[row] += KERF_MIN(a, b);
            moved.high[row] += KERF_MAX(a, b);
        }
    }
    return moved;
}

static void refresh(kerf_scene *scene, slot *object)
{
    kerf_placement *placement = &object->placement;
    slot *parent = object->parent == KERF_NO_INDEX ? NULL : &scene->objects->slots[object->parent];
    if (parent) {
        refresh(scene, parent);
    }
    if (!object->has_moved && !(parent && parent->version != object->parent_version)) {
        return;
    }
    if (object->has_moved) {
        compose(&object->pose, placement->local);
    }
    if (parent) {
        multiply(parent->placement.world, placement->local, placement->world);
        object->parent_version = parent->version;
    } else {
        memcpy(placement->world, placement->local, sizeof placement->world);
    }
    placement->bounds = transform_bounds(&object->bounds, placement->world);
    object->version = ++scene->objects->version;
    object->has_moved = false;
    scene->counts[KERF_MATRIX_REBUILDS]++;
}

const kerf_placement *kerf_object_placement(kerf_scene *scene, kerf_object object)
{
    slot *found = find(scene, object);
    if (!found || found->is_waiting) {
        return NULL;
    }
    refresh(scene, found);
    return &found->placement;
}
