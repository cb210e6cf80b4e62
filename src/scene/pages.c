/* Cooks a scene into pages, and decodes one. */
#include "scene/pages.h"

#include "meter/capture.h"

#include <string.h>

/* ---- Decoding ---- */

static void decode_words(uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word = kerf_word_at(bytes + at);
        memcpy(bytes + at, &word, 4);
    }
}

static bool decode_indices(uint8_t *bytes, uint32_t count, uint32_t vertex_count)
{
    bool are_valid = count > 0 && count % 3 == 0;
    for (size_t i = 0; i < count; i++) {
        uint16_t index = (uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8);
        memcpy(bytes + 2 * i, &index, 2);
        are_valid &= index < vertex_count;
    }
    return are_valid;
}

static bool has_finite_positions(const uint8_t *vertices, uint32_t count)
{
    bool are_finite = true;
    for (size_t i = 0; i < count; i++) {
        float position[3];
        memcpy(position, vertices + i * sizeof(kerf_vertex), sizeof position);
        are_finite &= isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]);
    }
    return are_finite;
}

kerf_status kerf_page_decode(uint8_t *page, uint32_t size, uint32_t crc)
{
    bool is_valid = kerf_crc32(0, page, size) == crc;
    for (uint32_t at = 0, sections = 0; is_valid && at < size; sections++) {
        if (size - at < KERF_SECTION_BYTES || sections == KERF_MAX_SECTIONS) {
            return KERF_BAD_FILE;
        }
        uint32_t vertex_count = kerf_word_at(page + at + 4),
                 index_count = kerf_word_at(page + at + 8);
        if (kerf_section_bytes(vertex_count, index_count) > size - at) {
            return KERF_BAD_FILE;
        }
        size_t words = (size_t)kerf_section_bytes(vertex_count, 0);
        decode_words(page + at, words);
        is_valid = decode_indices(page + at + words, index_count, vertex_count) &&
                   has_finite_positions(page + at + KERF_SECTION_BYTES, vertex_count);
        at += (uint32_t)kerf_section_bytes(vertex_count, index_count);
    }
    return is_valid ? KERF_OK : KERF_BAD_FILE;
}

kerf_batch kerf_page_section(const uint8_t *page, uint32_t *offset)
{
    uint32_t head[3];
    memcpy(head, page + *offset, sizeof head);
    const kerf_vertex *vertices = (const void *)(page + *offset + sizeof head);
    *offset += (uint32_t)kerf_section_bytes(head[1], head[2]);
    return (kerf_batch){.material = head[0],
                        .vertices = vertices,
                        .indices = (const void *)(vertices + head[1]),
                        .vertex_count = head[1],
                        .index_count = head[2],
                        .vertex_capacity = head[1],
                        .index_capacity = head[2]};
}

/* ---- Cooking ---- */

typedef struct cooker {
    const kerf_scene *scene;
    KERF_ARRAY(uint8_t) table, pages;
    kerf_status status;
    /* Of the open page. */
    uint32_t start, sections, triangles;
    kerf_bounds bounds;
} cooker;

static void put_words(uint8_t *to, const void *words, size_t size)
{
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, 4);
        kerf_put_word(to + at, word);
    }
}

static void end_page(cooker *self)
{
    uint32_t size = self->pages.count - self->start;
    if (!KERF_RESERVE(self->scene->allocator, &self->table,
                      (size_t)self->table.count + KERF_PAGE_ENTRY_BYTES)) {
        self->status = KERF_NO_MEMORY;
    } else if (size > 0) {
        const uint32_t head[3] = {size, kerf_crc32(0, self->pages.items + self->start, size),
                                  self->triangles};
        put_words(self->table.items + self->table.count, head, sizeof head);
        put_words(self->table.items + self->table.count + sizeof head, &self->bounds,
                  sizeof self->bounds);
        self->table.count += KERF_PAGE_ENTRY_BYTES;
    }
    self->start = self->pages.count;
    self->sections = self->triangles = 0;
    self->bounds = kerf_bounds_empty();
}

static const kerf_triangle_run *run_at(const cooker *self, const kerf_batch_record *batch,
                                       uint32_t place)
{
    static const kerf_triangle_run gap = {0};
    uint32_t run = batch->runs.items[place];
    return run == KERF_NO_INDEX ? &gap : &self->scene->runs.items[run];
}

static void put_section(cooker *self, const kerf_batch_record *batch, kerf_range runs,
                        const uint32_t head[3])
{
    uint8_t *section = self->pages.items + self->pages.count,
            *indices = section + kerf_section_bytes(head[1], 0);
    size_t size = (size_t)kerf_section_bytes(head[1], head[2]), vertex_count = 0;
    KERF_ASSERT(self->pages.count - self->start + size <= KERF_PAGE_BYTES);
    memset(section, 0, size);
    put_words(section, head, KERF_SECTION_BYTES);
    for (uint32_t place = runs.first; place < runs.first + runs.count; place++) {
        const kerf_triangle_run *run = run_at(self, batch, place);
        for (uint32_t i = 0; i < 3u * run->triangle_count; i++) {
            size_t index =
                vertex_count + batch->exposed.indices[run->first_index + i] - run->first_vertex;
            *indices++ = (uint8_t)index;
            *indices++ = (uint8_t)(index >> 8);
        }
        for (uint32_t i = 0; i < run->vertex_count; i++) {
            const kerf_vertex *vertex = &batch->exposed.vertices[run->first_vertex + i];
            put_words(section + KERF_SECTION_BYTES + vertex_count++ * sizeof *vertex, vertex,
                      sizeof *vertex);
            kerf_bounds_add(&self->bounds, vertex->position);
            self->status =
                has_finite_positions((const uint8_t *)vertex, 1) ? self->status : KERF_NOT_FINITE;
        }
    }
    self->pages.count += (uint32_t)size;
    self->sections++;
    self->triangles += head[2] / 3;
}

static void cook_batch(cooker *self, const kerf_batch_record *batch)
{
    for (uint32_t first = 0, end = 0; first < batch->runs.count && self->status == KERF_OK;
         first = end) {
        uint32_t head[3] = {batch->exposed.material, 0, 0},
                 room = KERF_PAGE_BYTES - (self->pages.count - self->start);
        for (; end < batch->runs.count; end++) {
            const kerf_triangle_run *run = run_at(self, batch, end);
            if (kerf_section_bytes(head[1] + run->vertex_count,
                                   head[2] + 3u * run->triangle_count) > room) {
                break;
            }
            head[1] += run->vertex_count;
            head[2] += 3u * run->triangle_count;
        }
        if (!KERF_RESERVE(self->scene->allocator, &self->pages, (size_t)self->pages.count + room)) {
            self->status = KERF_NO_MEMORY;
        } else if (head[2] > 0) {
            put_section(self, batch, (kerf_range){first, end - first}, head);
        }
        if (end < batch->runs.count || self->sections == KERF_MAX_SECTIONS) {
            end_page(self);
        }
    }
}

kerf_status kerf_scene_cook(const kerf_scene *scene, const void *notes, uint32_t note_bytes,
                            bool (*write)(void *user, const void *bytes, size_t size), void *user)
{
    if (scene->pager || !write || note_bytes > KERF_MAX_NOTE_BYTES || (note_bytes > 0 && !notes)) {
        return note_bytes > KERF_MAX_NOTE_BYTES ? KERF_TOO_LARGE : KERF_BAD_ARGUMENT;
    }
    cooker self = {scene, .bounds = kerf_bounds_empty()};
    for (uint32_t i = 0; i < scene->chunks.count; i++) {
        for (uint32_t id = scene->chunks.items[i].first_batch; id != KERF_NO_INDEX;
             id = scene->batches.items[id].next) {
            cook_batch(&self, &scene->batches.items[id]);
        }
        end_page(&self);
    }
    uint8_t header[KERF_PAGES_HEADER_BYTES] = KERF_PAGES_MAGIC;
    const uint32_t words[4] = {
        KERF_PAGES_VERSION, self.table.count / KERF_PAGE_ENTRY_BYTES, note_bytes,
        kerf_crc32(kerf_crc32(0, self.table.items, self.table.count), notes, note_bytes)};
    put_words(header + 8, words, sizeof words);
    const void *const parts[] = {header, self.table.items, notes, self.pages.items};
    const size_t sizes[] = {sizeof header, self.table.count, note_bytes, self.pages.count};
    kerf_status status =
        self.status == KERF_OK && words[1] > KERF_MAX_PAGES ? KERF_TOO_LARGE : self.status;
    for (size_t i = 0; status == KERF_OK && i < KERF_COUNT_OF(parts); i++) {
        status = sizes[i] == 0 || write(user, parts[i], sizes[i]) ? KERF_OK : KERF_IO_ERROR;
    }
    KERF_RELEASE(scene->allocator, &self.table);
    KERF_RELEASE(scene->allocator, &self.pages);
    return status;
}
