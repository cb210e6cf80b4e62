/* Sorts a source's triangles into runs, and the runs into the cells of a uniform grid. The grid
 * is sparse: a spatial hash with linear probing maps each cell to its chunk. After an update of
 * the kernel, only the runs that overlap a changed range are removed and built again. */
#include "base/bits.h"
#include "scene/state.h"

#include <kerf/meter.h>

#include <string.h>

enum { CELL_BITS = 21, SLOTS = 256 };

typedef struct sync_job {
    kerf_scene *scene;
    kerf_scene_source *source;
    const kerf_mesh *mesh;
    uint32_t material;
} sync_job;

/* ---- Cells ---- */

static uint64_t cell_of(const sync_job *job, uint32_t triangle)
{
    const float limit = 1 << (CELL_BITS - 1);
    const uint32_t *corners = &job->mesh->indices[3 * (size_t)triangle];
    const kerf_vertex *vertices = job->mesh->vertices;
    uint64_t cell = 0;
    for (int k = 0; k < 3; k++) {
        float sum = vertices[corners[0]].position[k] + vertices[corners[1]].position[k] +
                    vertices[corners[2]].position[k];
        float place = sum / (3 * job->scene->options.chunk_size) + limit;
        cell = cell << CELL_BITS | (uint32_t)(place > 0 ? KERF_MIN(place, 2 * limit - 1) : 0);
    }
    return cell;
}

static uint32_t *slot_of(const kerf_scene *scene, uint64_t cell)
{
    KERF_ASSERT((scene->cells.count & (scene->cells.count - 1)) == 0);
    KERF_ASSERT(scene->chunks.count < scene->cells.count);
    for (uint64_t at = kerf_mix(cell);; at++) {
        uint32_t *slot = &scene->cells.items[at & (scene->cells.count - 1)];
        if (*slot == KERF_NO_INDEX || scene->chunks.items[*slot].cell == cell) {
            return slot;
        }
    }
}

static bool find_chunk(kerf_scene *scene, uint64_t cell, uint32_t *chunk)
{
    if (2 * scene->chunks.count >= scene->cells.count) {
        uint32_t count = KERF_MAX(2 * scene->cells.count, SLOTS);
        if (!KERF_RESERVE(scene->allocator, &scene->cells, count)) {
            return false;
        }
        scene->cells.count = count;
        memset(scene->cells.items, 0xFF, count * sizeof *scene->cells.items);
        for (uint32_t i = 0; i < scene->chunks.count; i++) {
            *slot_of(scene, scene->chunks.items[i].cell) = i;
        }
    }
    uint32_t *slot = slot_of(scene, cell);
    if (*slot == KERF_NO_INDEX) {
        const kerf_bounds none = kerf_bounds_empty();
        if (!kerf_chunk_add(scene, &none, cell)) {
            return false;
        }
        *slot = scene->chunks.count - 1;
    }
    *chunk = *slot;
    return true;
}

/* ---- Runs ---- */

static uint32_t material_of(const sync_job *job, uint32_t triangle)
{
    return job->material | (job->mesh->triangles ? job->mesh->triangles[triangle].material : 0);
}

static bool is_drawn(const sync_job *job, uint32_t triangle)
{
    const uint32_t *corners = &job->mesh->indices[3 * (size_t)triangle];
    return corners[0] != corners[1] &&
           !(material_of(job, triangle) & job->scene->options.hidden_materials);
}

static bool is_same_side(const sync_job *job, uint32_t a, uint32_t b)
{
    const kerf_triangle *triangles = job->mesh->triangles;
    return !triangles || memcmp(&triangles[a], &triangles[b], sizeof *triangles) == 0;
}

/* `seen` is a hash table of the source's vertices that the run has, and `places` says where. */
static void add_corner(kerf_run_contents *run, const kerf_mesh *mesh, uint32_t corner,
                       uint32_t seen[SLOTS], uint16_t places[SLOTS])
{
    uint32_t vertex = mesh->indices[3 * (size_t)run->first_triangle + corner],
             slot = vertex % SLOTS;
    while (seen[slot] != KERF_NO_INDEX && seen[slot] != vertex) {
        slot = (slot + 1) % SLOTS;
    }
    if (seen[slot] == KERF_NO_INDEX) {
        seen[slot] = vertex;
        places[slot] = (uint16_t)run->vertex_count;
        run->vertices[run->vertex_count++] = mesh->vertices[vertex];
    }
    run->indices[corner] = places[slot];
}

/* Adds the run that begins at `*triangle`, and moves past it. */
static bool add_run(const sync_job *job, uint32_t *triangle, uint32_t end)
{
    uint32_t first = *triangle, seen[SLOTS], run;
    uint16_t places[SLOTS];
    uint64_t cell = cell_of(job, first);
    kerf_run_contents contents;
    contents.vertex_count = 0;
    contents.first_triangle = first;
    contents.material = material_of(job, first);
    end = KERF_MIN(end, first + KERF_RUN_TRIANGLES);
    do {
        ++*triangle;
    } while (*triangle < end && is_same_side(job, first, *triangle) && is_drawn(job, *triangle) &&
             cell_of(job, *triangle) == cell);
    contents.triangle_count = *triangle - first;
    memset(seen, 0xFF, sizeof seen);
    for (uint32_t corner = 0; corner < 3 * contents.triangle_count; corner++) {
        add_corner(&contents, job->mesh, corner, seen, places);
    }
    if (!find_chunk(job->scene, cell, &contents.chunk) ||
        !kerf_run_add(job->scene, &contents, &run)) {
        return false;
    }
    for (uint32_t i = first; i < *triangle; i++) {
        job->source->runs.items[i] = run;
    }
    return true;
}

/* Removes every run that has a triangle in the range. Returns the range, widened to cover those
 * runs. */
static kerf_range clear(const sync_job *job, kerf_range range)
{
    uint32_t *runs = job->source->runs.items, first = range.first;
    uint32_t end = KERF_MIN(range.first + range.count, job->source->runs.count);
    for (uint32_t i = range.first; i < end; i++) {
        if (runs[i] != KERF_NO_INDEX) {
            const kerf_triangle_run removed = job->scene->runs.items[runs[i]];
            kerf_run_remove(job->scene, runs[i]);
            memset(&runs[removed.first_triangle], 0xFF, removed.triangle_count * sizeof *runs);
            first = KERF_MIN(first, removed.first_triangle);
            end = KERF_MAX(end, removed.first_triangle + removed.triangle_count);
        }
    }
    return (kerf_range){first, KERF_MAX(end, first) - first};
}

static bool rebuild_range(const sync_job *job, kerf_range range)
{
    kerf_range cleared = clear(job, range);
    uint32_t end = KERF_MIN(cleared.first + cleared.count, job->mesh->triangle_count);
    for (uint32_t triangle = cleared.first; triangle < end;) {
        if (!is_drawn(job, triangle)) {
            triangle++;
        } else if (!add_run(job, &triangle, end)) {
            return false;
        }
    }
    return true;
}

static bool sync(const sync_job *job, const kerf_update_report *report)
{
    kerf_scene_source *source = job->source;
    uint32_t count = job->mesh->triangle_count;
    if (!KERF_RESERVE(job->scene->allocator, &source->runs, count)) {
        return false;
    }
    while (source->runs.count < count) {
        source->runs.items[source->runs.count++] = KERF_NO_INDEX;
    }
    bool ok = rebuild_range(job, report ? (kerf_range){count, source->runs.count - count}
                                        : (kerf_range){0, source->runs.count});
    source->runs.count = count;
    for (uint32_t i = 0; ok && report && i < report->index_range_count; i++) {
        const kerf_range *indices = &report->index_ranges[i];
        ok = rebuild_range(job, (kerf_range){indices->first / 3, (indices->count + 2) / 3});
    }
    return ok;
}

kerf_status kerf_scene_sync(kerf_scene *scene, uint32_t source, const kerf_mesh *mesh,
                            const kerf_update_report *report, uint32_t material)
{
    static const kerf_mesh nothing = {0};
    if (source >= KERF_MAX_SOURCES || scene->pager) {
        return scene->pager ? KERF_BAD_ARGUMENT : KERF_TOO_LARGE;
    }
    while (scene->sources.count <= source) {
        if (!KERF_PUSH(scene->allocator, &scene->sources, (kerf_scene_source){0})) {
            return KERF_NO_MEMORY;
        }
    }
    sync_job job = {scene, &scene->sources.items[source], mesh ? mesh : &nothing, material};
    KERF_ZONE_BEGIN_AS(KERF_SCENE_OWNER, "scene.sync");
    bool can_follow = mesh && job.source->is_whole && job.source->material == material;
    bool ok = sync(&job, can_follow ? report : NULL);
    job.source->material = material;
    job.source->is_whole = ok && mesh;
    KERF_ZONE_END();
    return ok ? KERF_OK : KERF_NO_MEMORY;
}
