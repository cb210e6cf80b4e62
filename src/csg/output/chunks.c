/* A slot belongs to the cell of a regular grid that holds the middle of what it draws. A chunk
 * counts as changed when the hash of what it draws has, so laying the mesh out afresh changes none.
 */
#include "csg/output/chunks.h"

#include "base/bits.h"

void kerf_chunks_release(kerf_chunks *chunks)
{
    KERF_RELEASE(chunks->allocator, &chunks->records);
    KERF_RELEASE(chunks->allocator, &chunks->table);
    KERF_RELEASE(chunks->allocator, &chunks->changed);
    kerf_buffers_release(&chunks->copy, chunks->allocator);
}

/* ---- Finding a cell's chunk, by linear probing ---- */

static uint32_t *place_of(const kerf_chunks *chunks, const int32_t cell[3])
{
    uint64_t at = kerf_mix(kerf_mix((uint64_t)(uint32_t)cell[0] << 32 | (uint32_t)cell[1]) +
                           (uint32_t)cell[2]);
    for (;; at++) {
        uint32_t *place = &chunks->table.items[at & (chunks->table.count - 1)];
        if (*place == KERF_NONE ||
            memcmp(chunks->records.items[*place].cell, cell, sizeof(int32_t[3])) == 0) {
            return place;
        }
    }
}

bool kerf_chunks_reserve(kerf_chunks *chunks, size_t slots)
{
    const size_t most = chunks->records.count + slots;
    if (chunks->size == 0 || 2 * most < chunks->table.count) {
        return true;
    }
    const size_t places = (size_t)4 << kerf_highest_bit(most | 1);
    if (!KERF_RESERVE(chunks->allocator, &chunks->records, places / 2) ||
        !KERF_RESERVE(chunks->allocator, &chunks->changed, places / 2) ||
        !KERF_RESERVE(chunks->allocator, &chunks->table, places)) {
        return false;
    }
    chunks->table.count = (uint32_t)places;
    memset(chunks->table.items, 0xff, places * sizeof *chunks->table.items);
    for (uint32_t i = 0; i < chunks->records.count; i++) {
        *place_of(chunks, chunks->records.items[i].cell) = i;
    }
    return true;
}

static uint32_t chunk_around(kerf_chunks *chunks, const kerf_float_box *bounds)
{
    kerf_chunk_record record = {.lists = {{.first = KERF_NONE}, {.first = KERF_NONE}}};
    for (int k = 0; k < 3; k++) {
        record.cell[k] =
            (int32_t)floor(((double)bounds->low[k] + bounds->high[k]) / 2 / chunks->size);
    }
    uint32_t *place = place_of(chunks, record.cell);
    if (*place == KERF_NONE) {
        KERF_ASSERT(chunks->records.count < chunks->table.count / 2);
        *place = chunks->records.count++;
        chunks->records.items[*place] = record;
    }
    return *place;
}

/* ---- Slots ---- */

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = (hash ^ word ^ hash >> 29) * 0x9e3779b97f4a7c15u;
    }
    return hash;
}

/* Returns the hash of the triangles that are not vacant, and widens `bounds` to hold them. */
static uint64_t survey(const kerf_buffers *buffers, kerf_range triangles, kerf_float_box *bounds)
{
    uint64_t sum = 0;
    for (size_t i = triangles.first; i < triangles.first + triangles.count; i++) {
        if (kerf_brush_is_none(buffers->triangles[i].brush)) {
            continue;
        }
        uint64_t hash = hash_bytes(0, &buffers->triangles[i], sizeof(kerf_triangle));
        for (size_t corner = 3 * i; corner < 3 * i + 3; corner++) {
            const kerf_vertex *vertex = &buffers->vertices[buffers->indices[corner]];
            hash = hash_bytes(hash, vertex, sizeof *vertex);
            kerf_float_box_widen(bounds, vertex->position, vertex->position);
        }
        sum += kerf_mix(hash);
    }
    return sum;
}

static void list_change(kerf_chunks *chunks, uint32_t chunk)
{
    if (!chunks->records.items[chunk].is_listed) {
        chunks->records.items[chunk].is_listed = true;
        chunks->changed.items[chunks->changed.count++] = chunk;
    }
}

void kerf_chunks_begin(kerf_chunks *chunks)
{
    chunks->changed.count = 0;
}

void kerf_chunks_add(kerf_chunks *chunks, const kerf_buffers *buffers, kerf_mesh_slot slot,
                     bool is_layout)
{
    if (!buffers->links || slot.vertices.count == 0) {
        return;
    }
    KERF_ASSERT(slot.vertices.count >= 3);
    kerf_float_box bounds = kerf_float_box_empty();
    kerf_chunk_link *link = kerf_link_at(buffers, slot.vertices.first);
    *link = (kerf_chunk_link){survey(buffers, slot.triangles, &bounds),
                              KERF_NONE,
                              KERF_NONE,
                              KERF_NONE,
                              slot.vertices.count,
                              slot.triangles};
    if (bounds.low[0] > bounds.high[0]) {
        return;
    }
    link->chunk = chunk_around(chunks, &bounds);
    kerf_slot_list *list = &chunks->records.items[link->chunk].lists[is_layout];
    link->next = list->first;
    if (link->next != KERF_NONE) {
        kerf_link_at(buffers, link->next)->previous = slot.vertices.first;
    }
    *list = (kerf_slot_list){slot.vertices.first, list->hash + link->hash};
    if (!is_layout) {
        list_change(chunks, link->chunk);
    }
}

void kerf_chunks_remove(kerf_chunks *chunks, const kerf_buffers *buffers, kerf_range vertices)
{
    const kerf_chunk_link *link =
        buffers->links && vertices.count > 0 ? kerf_link_at(buffers, vertices.first) : NULL;
    if (!link || link->chunk == KERF_NONE) {
        return;
    }
    kerf_slot_list *list = &chunks->records.items[link->chunk].lists[0];
    *(link->previous == KERF_NONE ? &list->first : &kerf_link_at(buffers, link->previous)->next) =
        link->next;
    if (link->next != KERF_NONE) {
        kerf_link_at(buffers, link->next)->previous = link->previous;
    }
    list->hash -= link->hash;
    list_change(chunks, link->chunk);
}

void kerf_chunks_start_layout(kerf_chunks *chunks)
{
    for (uint32_t i = 0; i < chunks->records.count; i++) {
        chunks->records.items[i].lists[1] = (kerf_slot_list){KERF_NONE, 0};
    }
}

void kerf_chunks_end_layout(kerf_chunks *chunks)
{
    kerf_chunks_begin(chunks);
    for (uint32_t i = 0; i < chunks->records.count; i++) {
        chunks->records.items[i].lists[0] = chunks->records.items[i].lists[1];
        list_change(chunks, i);
    }
}

void kerf_chunks_publish(kerf_chunks *chunks)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < chunks->changed.count; i++) {
        kerf_chunk_record *record = &chunks->records.items[chunks->changed.items[i]];
        chunks->changed.items[kept] = chunks->changed.items[i];
        kept += record->lists[0].hash != record->published_hash;
        record->published_hash = record->lists[0].hash;
        record->is_listed = false;
    }
    chunks->changed.count = kept;
    chunks->published = chunks->records.count;
}

/* ---- Reading ---- */

static bool provide_copy(kerf_chunks *chunks, const kerf_buffers *buffers, uint32_t first)
{
    kerf_large_size size = {1, 1};
    for (uint32_t at = first; at != KERF_NONE; at = kerf_link_at(buffers, at)->next) {
        size.vertices += kerf_link_at(buffers, at)->vertex_count;
        size.triangles += kerf_link_at(buffers, at)->triangles.count;
    }
    const kerf_large_size old = chunks->copy.capacity;
    if (size.vertices <= old.vertices && size.triangles <= old.triangles) {
        return true;
    }
    kerf_buffers_release(&chunks->copy, chunks->allocator);
    size = (kerf_large_size){KERF_MAX(size.vertices * 5 / 4, old.vertices),
                             KERF_MAX(size.triangles * 5 / 4, old.triangles)};
    return kerf_buffers_create(&chunks->copy, chunks->allocator, size, false);
}

static void copy_slot(const kerf_buffers *from, uint32_t first_vertex, const kerf_buffers *to,
                      kerf_mesh *mesh)
{
    const kerf_chunk_link *link = kerf_link_at(from, first_vertex);
    for (size_t i = link->triangles.first; i < link->triangles.first + link->triangles.count; i++) {
        if (!kerf_brush_is_none(from->triangles[i].brush)) {
            for (size_t k = 0; k < 3; k++) {
                to->indices[3 * (size_t)mesh->triangle_count + k] =
                    from->indices[3 * i + k] - first_vertex + mesh->vertex_count;
            }
            to->triangles[mesh->triangle_count++] = from->triangles[i];
        }
    }
    memcpy(to->vertices + mesh->vertex_count, from->vertices + first_vertex,
           link->vertex_count * sizeof(kerf_vertex));
    mesh->vertex_count += link->vertex_count;
}

bool kerf_chunks_read(kerf_chunks *chunks, const kerf_buffers *buffers, uint32_t index,
                      kerf_chunk *chunk)
{
    KERF_ASSERT(index < chunks->published);
    const kerf_chunk_record *record = &chunks->records.items[index];
    const kerf_buffers *copy = &chunks->copy;
    if (!provide_copy(chunks, buffers, record->lists[0].first)) {
        return false;
    }
    *chunk = (kerf_chunk){.mesh = {copy->vertices, copy->indices, .triangles = copy->triangles}};
    for (uint32_t at = record->lists[0].first; at != KERF_NONE;
         at = kerf_link_at(buffers, at)->next) {
        copy_slot(buffers, at, copy, &chunk->mesh);
    }
    kerf_float_box bounds =
        chunk->mesh.triangle_count > 0 ? kerf_float_box_empty() : (kerf_float_box){{0}, {0}};
    for (size_t i = 0; i < 3 * (size_t)chunk->mesh.triangle_count; i++) {
        const float *at = copy->vertices[copy->indices[i]].position;
        kerf_float_box_widen(&bounds, at, at);
    }
    memcpy(chunk->cell, record->cell, sizeof chunk->cell);
    memcpy(chunk->low, bounds.low, sizeof chunk->low);
    memcpy(chunk->high, bounds.high, sizeof chunk->high);
    return true;
}
