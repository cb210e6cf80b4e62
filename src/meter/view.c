/* Reads a meter's totals, from its own process or another. */
#include "meter/state.h"

/* A sequence lock's reader retries while a write is under way. The limit is for a writer that
 * died in the middle of one. */
enum { MAX_TRIES = 1 << 20 };

static bool lies_within(uint64_t at, uint64_t size, uint64_t bytes)
{
    return at % 8 == 0 && at <= bytes && size <= bytes - at;
}

bool kerf_view_open(kerf_view *view, const void *memory, size_t bytes)
{
    const kerf_mapping *m = memory;
    if (bytes < sizeof *m || KERF_LOAD(&m->magic) != KERF_METER_MAGIC || m->version == 0 ||
        m->version > KERF_LAYOUT_VERSION) {
        return false;
    }
    const uint64_t names = m->name_capacity, rings = m->ring_capacity, events = m->ring_events;
    const uint64_t at[4] = {m->names_at, m->totals_at[0], m->totals_at[1], m->rings_at},
                   ring_bytes = m->ring_bytes;
    uint64_t totals_bytes = sizeof(kerf_totals) + names * sizeof(kerf_reading);
    if (names == 0 || names > 1 << KERF_NAME_BITS || rings == 0 || events < 2 * KERF_MAX_VALUES ||
        (events & (events - 1)) != 0 || m->ticks_per_second == 0 || ring_bytes % 8 != 0 ||
        ring_bytes > bytes / rings ||
        ring_bytes < sizeof(kerf_ring) + names * sizeof(kerf_zone_total) + events * 8 ||
        !lies_within(at[0], names * sizeof(kerf_name), bytes) ||
        !lies_within(at[1], totals_bytes, bytes) || !lies_within(at[2], totals_bytes, bytes) ||
        !lies_within(at[3], rings * ring_bytes, bytes)) {
        return false;
    }
    const char *base = memory;
    *view = (kerf_view){m,
                        (const kerf_name *)(base + at[0]),
                        {(const kerf_totals *)(base + at[1]), (const kerf_totals *)(base + at[2])},
                        base + at[3],
                        (size_t)ring_bytes,
                        (uint32_t)names,
                        (uint32_t)rings,
                        (uint32_t)events};
    return true;
}

void kerf_load_words(void *to, const void *from, size_t bytes)
{
    for (size_t i = 0; i < bytes / 8; i++) {
        uint64_t word = KERF_LOAD((const uint64_t *)from + i);
        KERF_COPY((char *)to + 8 * i, &word, 8);
    }
}

static bool is_figure(const kerf_name *name)
{
    return name->kind <= KERF_FIGURE_GPU_PASS && name->text[sizeof name->text - 1] == 0 &&
           name->tag[sizeof name->tag - 1] == 0;
}

static kerf_figure load_figure(const kerf_name *name, const kerf_reading *reading)
{
    kerf_reading r;
    kerf_load_words(&r, reading, sizeof r);
    if (r.availability != KERF_COLLECTED) {
        r = (kerf_reading){.availability = r.availability == KERF_UNAVAILABLE ? KERF_UNAVAILABLE
                                                                              : KERF_NOT_COLLECTED};
    }
    return (kerf_figure){name->text,
                         name->tag,
                         (kerf_figure_kind)name->kind,
                         (kerf_availability)r.availability,
                         r.saturated != 0,
                         r.value,
                         r.count,
                         r.self_ns,
                         r.workers_ns,
                         r.peak,
                         r.high_water};
}

/* With a `wanted`, only the figures of its kind and name. */
static kerf_availability read_totals(const kerf_view *view, kerf_period period,
                                     const kerf_figure *wanted, kerf_summary *summary,
                                     kerf_figure *figures, uint32_t capacity)
{
    const kerf_totals *totals = view->totals[period == KERF_LAST_INTERVAL];
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        uint64_t sequence = KERF_LOAD(&totals->sequence);
        if (sequence == 0) {
            break;
        }
        kerf_load_words(summary, &totals->summary, sizeof *summary);
        uint32_t slots =
            sequence % 2 || summary->figure_count > view->name_capacity ? 0 : summary->figure_count;
        summary->figure_count = 0;
        for (uint32_t slot = 0; slot < slots; slot++) {
            const kerf_name *name = &view->names[slot];
            if (is_figure(name) &&
                (!wanted || (name->kind == wanted->kind &&
                             kerf_is_same_text(name->text, KERF_NAME_BYTES, wanted->name))) &&
                summary->figure_count++ < capacity) {
                figures[summary->figure_count - 1] = load_figure(name, &totals->readings[slot]);
            }
        }
        if (sequence % 2 == 0 && KERF_LOAD(&totals->sequence) == sequence) {
            return KERF_COLLECTED;
        }
    }
    *summary = (kerf_summary){0};
    return KERF_NOT_COLLECTED;
}

kerf_availability kerf_view_read(const kerf_view *view, kerf_period period, kerf_summary *summary,
                                 kerf_figure *figures, uint32_t capacity)
{
    kerf_summary unwanted;
    return read_totals(view, period, NULL, summary ? summary : &unwanted, figures,
                       figures ? capacity : 0);
}

kerf_availability kerf_meter_read(kerf_period period, kerf_summary *summary, kerf_figure *figures,
                                  uint32_t capacity)
{
    if (kerf_meter_is_running()) {
        return kerf_view_read(&kerf_meter.view, period, summary, figures, capacity);
    }
    if (summary) {
        *summary = (kerf_summary){0};
    }
    return KERF_UNAVAILABLE;
}

kerf_figure kerf_meter_figure(kerf_period period, kerf_figure_kind kind, const char *name)
{
    bool is_running = kerf_meter_is_running();
    kerf_figure found,
        absent = {name, "", kind,
                  .availability = is_running ? KERF_NOT_COLLECTED : KERF_UNAVAILABLE};
    kerf_summary summary = {0};
    if (is_running && name) {
        read_totals(&kerf_meter.view, period, &absent, &summary, &found, 1);
    }
    return summary.figure_count > 0 ? found : absent;
}
