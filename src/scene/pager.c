/* Demand paging of a cooked scene into a fixed pool of slots. Each page is one chunk.
 *
 * Every call ranks the pages: those in view first, and then by distance. As many as the pool
 * holds are the working set. Those of them that are missing are read by background jobs, the
 * best first. A slot is found by a clock hand that sweeps the pool, once for an empty slot and
 * once more for a page outside the working set.
 *
 * A read that takes too long is abandoned and tried again in another slot, since its worker may
 * still write to the first. A page that fails MAX_TRIES times in a row is given up. */
#include "meter/capture.h"
#include "pace/timer.h"
#include "scene/pages.h"

#include <kerf/meter.h>

#include <stdatomic.h>
#include <string.h>

#define DEFAULT_POOL_BYTES (UINT64_C(256) << 20)
#define OUT_OF_VIEW (UINT64_C(1) << 32)

enum { MAX_TRIES = 3, MAX_READS = 32, SPARE_SLOTS = 8, DEFAULT_TIMEOUT_S = 2 };

typedef struct page {
    uint64_t offset;
    uint32_t bytes, crc, triangles;
    uint32_t slot; /* KERF_NO_INDEX: it is neither loaded nor on its way */
    uint32_t failures;
    uint64_t wanted_pass, retry_ns;
} page;

/* A job's data. While a worker may be writing to it, a slot is busy, even if its page gave up. */
typedef struct pool_slot {
    kerf_pager *pager;
    uint8_t *bytes;
    page copy; /* for the worker */
    uint32_t page;
    bool is_busy, is_late;
    atomic_bool has_returned; /* it cannot time out while it waits to be committed */
    uint64_t requested_ns, revision;
} pool_slot;

struct kerf_pager {
    kerf_allocator allocator;
    kerf_stream_options options;
    kerf_scene *scene; /* NULL once that is destroyed: the last job then frees the pager */
    uint8_t *index;    /* the file's table, and then its notes */
    size_t index_bytes;
    page *pages;
    pool_slot *slots;
    uint8_t *pool;
    uint32_t page_count, slot_count, busy_count, next_slot;
    uint64_t pass, now_ns;
};

static void destroy(kerf_pager *pager)
{
    KERF_ASSERT(pager->busy_count == 0);
    const kerf_allocator allocator = pager->allocator;
    kerf_free(&allocator, pager->index, pager->index_bytes + 1);
    kerf_free(&allocator, pager->pages, (pager->page_count + 1) * sizeof *pager->pages);
    kerf_free(&allocator, pager->slots, pager->slot_count * sizeof *pager->slots);
    kerf_free(&allocator, pager->pool, (size_t)pager->slot_count * KERF_PAGE_BYTES);
    kerf_free(&allocator, pager, sizeof *pager);
}

void kerf_pager_close(kerf_scene *scene)
{
    kerf_pager *pager = scene->pager;
    if (pager) {
        kerf_jobs_close(pager->options.jobs, pager);
        pager->scene = NULL;
        if (pager->busy_count == 0) {
            destroy(pager);
        }
    }
}

/* ---- Opening ---- */

static kerf_status read_index(kerf_pager *pager)
{
    const kerf_stream_options *options = &pager->options;
    uint8_t header[KERF_PAGES_HEADER_BYTES];
    if (!options->read(options->user, 0, header, sizeof header)) {
        return KERF_IO_ERROR;
    }
    uint32_t version = memcmp(header, KERF_PAGES_MAGIC, 8) == 0 ? kerf_word_at(header + 8) : 0;
    if (version != KERF_PAGES_VERSION || kerf_word_at(header + 12) > KERF_MAX_PAGES ||
        kerf_word_at(header + 16) > KERF_MAX_NOTE_BYTES) {
        return version > KERF_PAGES_VERSION ? KERF_LATER_VERSION : KERF_BAD_FILE;
    }
    pager->page_count = kerf_word_at(header + 12);
    pager->index_bytes =
        (size_t)pager->page_count * KERF_PAGE_ENTRY_BYTES + kerf_word_at(header + 16);
    pager->index = kerf_alloc(&pager->allocator, pager->index_bytes + 1);
    if (!pager->index) {
        return KERF_NO_MEMORY;
    }
    bool is_valid = (pager->index_bytes == 0 || options->read(options->user, sizeof header,
                                                              pager->index, pager->index_bytes)) &&
                    kerf_crc32(0, pager->index, pager->index_bytes) == kerf_word_at(header + 20);
    return is_valid ? KERF_OK : KERF_BAD_FILE;
}

static bool is_a_box(const kerf_bounds *bounds)
{
    bool is = true;
    for (int k = 0; k < 3; k++) {
        is &= isfinite(bounds->low[k]) && isfinite(bounds->high[k]) &&
              bounds->low[k] <= bounds->high[k];
    }
    return is;
}

static kerf_status add_pages(kerf_scene *scene, kerf_pager *pager)
{
    pager->pages = kerf_alloc(&pager->allocator, (pager->page_count + 1) * sizeof *pager->pages);
    uint64_t offset = KERF_PAGES_HEADER_BYTES + pager->index_bytes;
    for (uint32_t i = 0; pager->pages && i < pager->page_count; i++) {
        uint32_t words[KERF_PAGE_ENTRY_BYTES / 4];
        for (size_t k = 0; k < KERF_COUNT_OF(words); k++) {
            words[k] = kerf_word_at(pager->index + (size_t)i * KERF_PAGE_ENTRY_BYTES + 4 * k);
        }
        kerf_bounds bounds;
        memcpy(&bounds, words + 3, sizeof bounds);
        if (words[0] > KERF_PAGE_BYTES || !is_a_box(&bounds)) {
            return KERF_BAD_FILE;
        }
        if (!kerf_chunk_add(scene, &bounds, i)) {
            return KERF_NO_MEMORY;
        }
        pager->pages[i] = (page){offset, words[0], words[1], words[2], .slot = KERF_NO_INDEX};
        scene->chunks.items[i].missing_triangles = words[2];
        offset += words[0];
    }
    return pager->pages ? KERF_OK : KERF_NO_MEMORY;
}

static kerf_status make_pool(kerf_pager *pager)
{
    uint64_t bytes = pager->options.pool_bytes ? pager->options.pool_bytes : DEFAULT_POOL_BYTES;
    /* A read that hangs keeps its slot, so asking again takes a spare one. */
    pager->slot_count = (uint32_t)KERF_MIN(KERF_MIN(bytes, SIZE_MAX) / KERF_PAGE_BYTES,
                                           pager->page_count + SPARE_SLOTS);
    pager->slots = kerf_alloc(&pager->allocator, pager->slot_count * sizeof *pager->slots);
    pager->pool = kerf_alloc(&pager->allocator, (size_t)pager->slot_count * KERF_PAGE_BYTES);
    if (!pager->slots || !pager->pool) {
        return KERF_NO_MEMORY;
    }
    for (size_t i = 0; i < pager->slot_count; i++) {
        pager->slots[i] =
            (pool_slot){pager, pager->pool + i * KERF_PAGE_BYTES, .page = KERF_NO_INDEX};
    }
    return KERF_OK;
}

kerf_status kerf_scene_open_pages(kerf_scene *scene, const kerf_stream_options *options,
                                  const void **notes, uint32_t *note_bytes)
{
    if (!options || !options->read || !options->jobs || scene->pager || scene->chunks.count > 0 ||
        (options->pool_bytes > 0 && options->pool_bytes < KERF_PAGE_BYTES)) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_pager *pager = kerf_alloc(scene->allocator, sizeof *pager);
    if (!pager) {
        return KERF_NO_MEMORY;
    }
    *pager = (kerf_pager){*scene->allocator, *options, .scene = scene};
    pager->options.timeout_ns =
        options->timeout_ns ? options->timeout_ns : DEFAULT_TIMEOUT_S * KERF_SECOND;
    kerf_status status = read_index(pager);
    status = status == KERF_OK ? add_pages(scene, pager) : status;
    status = status == KERF_OK ? make_pool(pager) : status;
    if (status != KERF_OK) {
        scene->chunks.count = 0;
        scene->bounds = kerf_bounds_empty();
        destroy(pager);
        return status;
    }
    scene->pager = pager;
    scene->view_triangles = options->view_triangles;
    scene->counts[KERF_POOL_BYTES] = (uint64_t)pager->slot_count * KERF_PAGE_BYTES;
    size_t table_bytes = (size_t)pager->page_count * KERF_PAGE_ENTRY_BYTES;
    if (notes) {
        *notes = pager->index + table_bytes;
    }
    if (note_bytes) {
        *note_bytes = (uint32_t)(pager->index_bytes - table_bytes);
    }
    return KERF_OK;
}

/* ---- One page ---- */

static void evict(kerf_pager *pager, pool_slot *slot)
{
    KERF_ASSERT(pager->pages[slot->page].slot == (uint32_t)(slot - pager->slots));
    kerf_scene *scene = pager->scene;
    kerf_scene_chunk *chunk = &scene->chunks.items[slot->page];
    while (chunk->first_batch != KERF_NO_INDEX) {
        kerf_batch_remove(scene, &scene->batches.items[chunk->first_batch]);
    }
    chunk->missing_triangles = pager->pages[slot->page].triangles;
    pager->pages[slot->page].slot = KERF_NO_INDEX;
    slot->page = KERF_NO_INDEX;
}

static kerf_status read_page(void *data)
{
    pool_slot *slot = data;
    const kerf_stream_options *options = &slot->pager->options;
    bool is_read = options->read(options->user, slot->copy.offset, slot->bytes, slot->copy.bytes);
    atomic_store(&slot->has_returned, true);
    if (!is_read) {
        return KERF_IO_ERROR;
    }
    return kerf_page_decode(slot->bytes, slot->copy.bytes, slot->copy.crc);
}

static bool add_batches(kerf_scene *scene, const pool_slot *slot)
{
    for (uint32_t offset = 0; offset < slot->copy.bytes;) {
        kerf_batch section = kerf_page_section(slot->bytes, &offset);
        kerf_batch_record *batch = kerf_batch_add(scene, slot->page, section.material);
        if (!batch) {
            return false;
        }
        section.id = batch->exposed.id;
        section.revision = batch->exposed.revision;
        section.bounds = batch->exposed.bounds;
        for (uint32_t i = 0; i < section.vertex_count; i++) {
            kerf_bounds_add(&section.bounds, section.vertices[i].position);
        }
        batch->exposed = section;
        batch->is_paged = true;
        batch->triangle_count = section.index_count / 3;
    }
    scene->chunks.items[slot->page].missing_triangles = 0;
    return true;
}

static void finish_page(void *user, kerf_job_result result)
{
    pool_slot *slot = user;
    kerf_pager *pager = slot->pager;
    page *wanted = &pager->pages[slot->page];
    if (result.outcome == KERF_JOB_DONE && add_batches(pager->scene, slot)) {
        wanted->failures = 0;
        return;
    }
    pager->scene->counts[KERF_PAGE_FAILURES] += result.outcome != KERF_JOB_DISCARDED;
    /* A slow disk may recover, so only a failed read brings a page nearer to being given up. */
    wanted->failures += result.outcome != KERF_JOB_DISCARDED;
    wanted->retry_ns = pager->now_ns + pager->options.timeout_ns / 4;
    evict(pager, slot);
}

static void release_slot(void *data)
{
    pool_slot *slot = data;
    KERF_ASSERT(slot->is_busy && slot->pager->busy_count > 0);
    slot->is_busy = false;
    if (--slot->pager->busy_count == 0 && !slot->pager->scene) {
        destroy(slot->pager);
    }
}

/* ---- Choosing ---- */

/* One that is empty, or whose page is no longer wanted. NULL: there is none. */
static pool_slot *free_slot(kerf_pager *pager)
{
    for (uint32_t tries = 0; tries < 2 * pager->slot_count; tries++) {
        pool_slot *slot = &pager->slots[pager->next_slot];
        pager->next_slot = pager->next_slot + 1 < pager->slot_count ? pager->next_slot + 1 : 0;
        bool may_evict = tries >= pager->slot_count;
        if (!slot->is_busy &&
            (slot->page == KERF_NO_INDEX ||
             (may_evict && pager->pages[slot->page].wanted_pass != pager->pass))) {
            return slot;
        }
    }
    return NULL;
}

static bool request_page(kerf_pager *pager, uint32_t index)
{
    KERF_ASSERT(pager->pages[index].slot == KERF_NO_INDEX);
    pool_slot *slot = pager->busy_count < MAX_READS ? free_slot(pager) : NULL;
    if (!slot) {
        return false;
    }
    if (slot->page != KERF_NO_INDEX) {
        evict(pager, slot);
    }
    slot->copy = pager->pages[index];
    atomic_store(&slot->has_returned, false);
    kerf_job job = {read_page,
                    release_slot,
                    slot,
                    finish_page,
                    slot,
                    .owner = pager,
                    .revision = &slot->revision};
    if (kerf_jobs_submit(pager->options.jobs, &job) != KERF_OK) {
        return false;
    }
    slot->page = index;
    slot->is_busy = true;
    slot->is_late = false;
    slot->requested_ns = pager->now_ns;
    pager->pages[index].slot = (uint32_t)(slot - pager->slots);
    pager->busy_count++;
    pager->scene->counts[KERF_PAGE_READS]++;
    return true;
}

static void time_out(kerf_pager *pager)
{
    for (uint32_t i = 0; pager->busy_count > 0 && i < pager->slot_count; i++) {
        pool_slot *slot = &pager->slots[i];
        if (slot->is_busy && !slot->is_late && !atomic_load(&slot->has_returned) &&
            kerf_elapsed(slot->requested_ns, pager->now_ns) > pager->options.timeout_ns) {
            slot->is_late = true;
            slot->revision++;
            pager->scene->counts[KERF_PAGE_TIMEOUTS]++;
        }
    }
}

/* Puts the working set in `near_chunks`, the most needed first. */
static void rank_pages(kerf_scene *scene, const kerf_frustum *view)
{
    kerf_pager *pager = scene->pager;
    float preload =
        pager->options.preload_distance > 0 ? pager->options.preload_distance : INFINITY;
    kerf_keyed_array *ranked = &scene->near_chunks;
    ranked->count = 0;
    for (uint32_t i = 0; i < pager->page_count; i++) {
        const kerf_bounds *bounds = &scene->chunks.items[i].bounds;
        uint64_t key = kerf_bounds_distance_key(bounds, view->eye);
        bool is_in_view = kerf_frustum_meets(view, bounds);
        if (pager->pages[i].failures < MAX_TRIES &&
            (is_in_view || key <= kerf_float_bits(preload))) {
            ranked->items[ranked->count++] =
                (kerf_keyed){is_in_view ? key : key | OUT_OF_VIEW, .index = i};
        }
    }
    kerf_sort(scene->allocator, ranked);
    ranked->count = KERF_MIN(ranked->count, pager->slot_count);
    pager->pass++;
    for (uint32_t i = 0; i < ranked->count; i++) {
        pager->pages[ranked->items[i].index].wanted_pass = pager->pass;
    }
}

bool kerf_scene_stream(kerf_scene *scene, const kerf_camera *camera, uint64_t now_ns)
{
    kerf_pager *pager = scene->pager;
    if (!pager) {
        return false;
    }
    KERF_ZONE_BEGIN_AS(KERF_SCENE_OWNER, "scene.stream");
    const kerf_frustum view = kerf_frustum_of(camera);
    bool is_waiting = false, has_room = true;
    pager->now_ns = now_ns;
    time_out(pager);
    rank_pages(scene, &view);
    for (uint32_t i = 0; i < scene->near_chunks.count; i++) {
        uint32_t index = scene->near_chunks.items[i].index;
        const page *wanted = &pager->pages[index];
        is_waiting |= wanted->slot == KERF_NO_INDEX || pager->slots[wanted->slot].is_busy;
        if (has_room && wanted->slot == KERF_NO_INDEX && now_ns >= wanted->retry_ns) {
            has_room = request_page(pager, index);
        }
    }
    KERF_ZONE_END();
    return is_waiting;
}
