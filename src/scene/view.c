/* Finds the batches that a camera sees, or that lie near a box. */
#include "base/bits.h"
#include "scene/state.h"

#include <kerf/meter.h>

#define EACH_BATCH(batch, scene, chunk)                                                            \
    for (const kerf_batch_record *(batch) = batch_at(scene, (chunk)->first_batch); (batch);        \
         (batch) = batch_at(scene, (batch)->next))

static const kerf_batch_record *batch_at(const kerf_scene *scene, uint32_t id)
{
    return id == KERF_NO_INDEX ? NULL : &scene->batches.items[id];
}

static void add_to_list(kerf_scene *scene, const kerf_batch_record *batch)
{
    uint64_t key =
        (uint64_t)batch->exposed.material << 32 | (scene->view_triangles > 0 ? batch->chunk : 0);
    scene->sorted.items[scene->sorted.count++] = (kerf_keyed){key, .index = batch->exposed.id};
}

static kerf_batches finish_list(kerf_scene *scene)
{
    KERF_ASSERT(2 * scene->sorted.count <= scene->sorted.capacity); /* so the sort cannot fail */
    kerf_sort(scene->allocator, &scene->sorted);
    for (uint32_t i = 0; i < scene->sorted.count; i++) {
        scene->listed.items[i] = &scene->batches.items[scene->sorted.items[i].index].exposed;
    }
    return (kerf_batches){scene->listed.items, scene->sorted.count};
}

/* ---- Culling ---- */

static void test_chunk(kerf_scene *scene, const kerf_frustum *view, uint32_t index)
{
    const kerf_scene_chunk *chunk = &scene->chunks.items[index];
    if (chunk->first_batch == KERF_NO_INDEX && chunk->missing_triangles == 0) {
        return;
    }
    scene->counts[KERF_CHUNKS_TESTED]++;
    if (kerf_frustum_meets(view, &chunk->bounds)) {
        uint32_t key =
            scene->view_triangles > 0 ? kerf_bounds_distance_key(&chunk->bounds, view->eye) : 0;
        KERF_ASSERT(scene->near_chunks.count < scene->near_chunks.capacity);
        scene->near_chunks.items[scene->near_chunks.count++] = (kerf_keyed){key, .index = index};
    }
}

static void find_chunks(kerf_scene *scene, const kerf_frustum *view)
{
    uint32_t in_table = 0;
    const uint64_t *row = kerf_visibility_row(scene->visibility, view, &in_table);
    scene->near_chunks.count = 0;
    for (uint32_t word = 0; row && 64 * word < in_table; word++) {
        for (uint64_t bits = row[word]; bits; bits &= bits - 1) {
            test_chunk(scene, view, 64 * word + kerf_lowest_bit(bits));
        }
    }
    for (uint32_t index = row ? in_table : 0; index < scene->chunks.count; index++) {
        test_chunk(scene, view, index);
    }
    scene->counts[KERF_CHUNKS_VISIBLE] += scene->near_chunks.count;
    if (scene->view_triangles > 0) {
        kerf_sort(scene->allocator, &scene->near_chunks);
    }
}

static void submit(kerf_scene *scene, const kerf_batch_record *batch)
{
    const kerf_batch *exposed = &batch->exposed;
    scene->counts[KERF_TRIANGLES_SUBMITTED] += batch->triangle_count;
    if (exposed->is_retained) {
        scene->counts[KERF_TRIANGLES_RETAINED] += batch->triangle_count;
    } else {
        scene->counts[KERF_UPLOADS]++;
        scene->counts[KERF_UPLOAD_BYTES] +=
            kerf_batch_bytes(exposed->vertex_count, exposed->index_count);
    }
    add_to_list(scene, batch);
}

kerf_batches kerf_scene_view(kerf_scene *scene, const kerf_camera *camera)
{
    kerf_scene_upload(scene);
    KERF_ZONE_BEGIN_AS(KERF_SCENE_OWNER, "scene.view");
    const kerf_frustum view = kerf_frustum_of(camera);
    uint64_t room = scene->view_triangles > 0 ? scene->view_triangles : UINT64_MAX;
    find_chunks(scene, &view);
    scene->sorted.count = 0;
    for (uint32_t i = 0; i < scene->near_chunks.count; i++) {
        const kerf_scene_chunk *chunk = &scene->chunks.items[scene->near_chunks.items[i].index];
        scene->counts[KERF_TRIANGLES_DROPPED] += chunk->missing_triangles;
        EACH_BATCH(batch, scene, chunk)
        {
            if (!kerf_frustum_meets(&view, &batch->exposed.bounds)) {
                continue;
            }
            if (batch->triangle_count <= room) {
                submit(scene, batch);
            } else {
                scene->counts[KERF_TRIANGLES_DROPPED] += batch->triangle_count;
            }
            room -= KERF_MIN(batch->triangle_count, room);
        }
    }
    kerf_batches batches = finish_list(scene);
    KERF_ZONE_END();
    return batches;
}

kerf_batches kerf_scene_batches_in(kerf_scene *scene, const kerf_bounds *bounds)
{
    scene->sorted.count = 0;
    bool is_empty = !kerf_bounds_meet(bounds, bounds);
    for (uint32_t i = 0; !is_empty && i < scene->chunks.count; i++) {
        if (kerf_bounds_meet(bounds, &scene->chunks.items[i].bounds)) {
            EACH_BATCH(batch, scene, &scene->chunks.items[i])
            {
                if (kerf_bounds_meet(bounds, &batch->exposed.bounds)) {
                    add_to_list(scene, batch);
                }
            }
        }
    }
    return finish_list(scene);
}

bool kerf_scene_needs_shadow(kerf_scene *scene, const kerf_light *light, const kerf_camera *cameras,
                             uint32_t camera_count)
{
    for (uint32_t i = 0; i < camera_count; i++) {
        const kerf_frustum view = kerf_frustum_of(&cameras[i]);
        if (kerf_frustum_is_lit(&view, light)) {
            return true;
        }
    }
    scene->counts[KERF_SHADOW_VIEWS_SKIPPED]++;
    return false;
}
