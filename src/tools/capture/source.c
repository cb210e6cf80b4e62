#include "tools/capture/source.h"

#include "text/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FACTS = 1024 };

static const kerf_name unknown_name = {.kind = KERF_NO_NAME, .text = "(unknown)"};

bool kerf_source_read_names(const kerf_allocator *allocator, kerf_source *source,
                            kerf_payload *payload)
{
    while (payload->at < payload->end) {
        uint32_t slot = kerf_payload_slot(payload);
        uint64_t kind = kerf_payload_number(payload);
        kerf_name name = {.kind = (uint32_t)KERF_MIN(kind, KERF_NO_NAME)};
        snprintf(name.text, sizeof name.text, "%s", kerf_payload_text(payload));
        snprintf(name.tag, sizeof name.tag, "%s", kerf_payload_text(payload));
        if (payload->is_malformed) {
            break;
        }
        while (source->names.count <= slot) {
            if (!KERF_PUSH(allocator, &source->names, unknown_name)) {
                return false;
            }
        }
        source->names.items[slot] = name;
    }
    return true;
}

static kerf_fact *find_fact(const kerf_source *source, const char *key)
{
    for (uint32_t i = 0; i < source->facts.count; i++) {
        if (strcmp(source->facts.items[i].key, key) == 0) {
            return &source->facts.items[i];
        }
    }
    return NULL;
}

static void release_fact(const kerf_allocator *allocator, const kerf_fact *fact)
{
    kerf_text_free(allocator, fact->key);
    kerf_text_free(allocator, fact->value);
}

bool kerf_source_set_fact(const kerf_allocator *allocator, kerf_source *source, const char *key,
                          const char *value)
{
    kerf_fact fact = {kerf_text_copy(allocator, key), kerf_text_copy(allocator, value)};
    kerf_fact *old = find_fact(source, key);
    if (!fact.key || !fact.value || (!old && !KERF_PUSH(allocator, &source->facts, fact))) {
        release_fact(allocator, &fact);
        return false;
    }
    if (old) {
        release_fact(allocator, old);
        *old = fact;
    }
    return true;
}

bool kerf_source_read_facts(const kerf_allocator *allocator, kerf_source *source,
                            kerf_payload *payload)
{
    while (payload->at < payload->end && !payload->is_malformed) {
        const char *key = kerf_payload_text(payload);
        const char *value = kerf_payload_text(payload);
        payload->is_malformed |= source->facts.count == MAX_FACTS;
        if (!payload->is_malformed && !kerf_source_set_fact(allocator, source, key, value)) {
            return false;
        }
    }
    return true;
}

void kerf_source_release(const kerf_allocator *allocator, kerf_source *source)
{
    for (uint32_t i = 0; i < source->facts.count; i++) {
        release_fact(allocator, &source->facts.items[i]);
    }
    KERF_RELEASE(allocator, &source->facts);
    KERF_RELEASE(allocator, &source->names);
}

const char *kerf_counter_kind_text(uint32_t kind)
{
    switch (kind) {
    case KERF_FIGURE_GAUGE: return "gauge";
    case KERF_FIGURE_CUMULATIVE: return "cumulative";
    case KERF_FIGURE_PER_FRAME: return "per_frame";
    default: return NULL;
    }
}

const kerf_name *kerf_source_name(const kerf_source *source, uint32_t slot)
{
    return slot < source->names.count ? &source->names.items[slot] : &unknown_name;
}

const char *kerf_source_fact(const kerf_source *source, const char *key)
{
    const kerf_fact *fact = find_fact(source, key);
    return fact ? fact->value : NULL;
}

bool kerf_source_fact_is(const kerf_source *source, const char *key, const char *value)
{
    const char *stated = kerf_source_fact(source, key);
    return stated && strcmp(stated, value) == 0;
}

uint64_t kerf_source_count(const kerf_source *source, const char *key)
{
    const char *stated = kerf_source_fact(source, key);
    return stated ? strtoull(stated, NULL, 10) : 0;
}

bool kerf_source_is_instrumented(const kerf_source *source)
{
    return kerf_source_fact_is(source, "instrumented", "true") ||
           kerf_source_fact_is(source, "level", "detail") ||
           kerf_source_fact(source, "sample_period_ns");
}

uint64_t kerf_source_process(const kerf_source *source)
{
    const char *pid = kerf_source_fact(source, "pid");
    return pid ? (uint32_t)strtoul(pid, NULL, 10) : source->number;
}
