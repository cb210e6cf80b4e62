#include "tools/record/resolver.h"

/* What is left of a block holds the deepest stack of the longest names. */
enum { FULL_BLOCK_BYTES = KERF_MAX_BLOCK_BYTES / 4 };

typedef struct process {
    uint32_t id;
    uint32_t thread_count; /* of those that are known: the notice of one may have been lost */
    kerf_unwinder unwinder;
} process;

typedef struct thread {
    uint32_t id, process, name;
} thread;

void kerf_resolver_begin(kerf_resolver *resolver, const kerf_allocator *allocator)
{
    *resolver = (kerf_resolver){.block.allocator = allocator};
    kerf_sample_names_begin(&resolver->names, allocator);
}

/* ---- Processes and threads, each of which begins with its id ---- */

static void *find(const kerf_lookup *table, uint32_t id)
{
    const kerf_lookup_entry *entry = kerf_lookup_find(table, &id, sizeof id);
    return entry ? entry->pointer : NULL;
}

/* NULL: out of memory. */
static void *add(const kerf_allocator *allocator, kerf_lookup *table, const void *item, size_t size)
{
    void *copy = kerf_alloc(allocator, size);
    bool is_new;
    kerf_lookup_entry *entry = copy ? kerf_lookup_add(allocator, table, memcpy(copy, item, size),
                                                      sizeof(uint32_t), &is_new)
                                    : NULL;
    if (!entry) {
        kerf_free(allocator, copy, size);
        return NULL;
    }
    KERF_ASSERT(is_new);
    return entry->pointer = copy;
}

static void drop(const kerf_allocator *allocator, kerf_lookup *table, void *item, size_t size)
{
    kerf_lookup_remove(table, kerf_lookup_find(table, item, sizeof(uint32_t)));
    kerf_free(allocator, item, size);
}

static process *process_with(kerf_resolver *resolver, uint32_t id)
{
    process *found = find(&resolver->processes, id);
    const process fresh = {id, 0, {.names = &resolver->names}};
    return found ? found
                 : add(resolver->names.allocator, &resolver->processes, &fresh, sizeof fresh);
}

static void name_thread(kerf_resolver *resolver, process *owner, uint32_t id, uint32_t name)
{
    thread *named = find(&resolver->threads, id);
    named = named ? named
                  : add(resolver->names.allocator, &resolver->threads, &(thread){.id = id},
                        sizeof(thread));
    if (named) {
        owner->thread_count += named->process != owner->id;
        *named = (thread){id, owner->id, name};
    }
}

static uint32_t name_of_thread(kerf_resolver *resolver, uint32_t id)
{
    const thread *found = find(&resolver->threads, id);
    return found ? found->name
                 : kerf_intern_text(resolver->names.allocator, &resolver->names.texts, "");
}

static void start_thread(kerf_resolver *resolver, process *owner, const kerf_perf_record *fork)
{
    const process *parent = find(&resolver->processes, fork->parent_process);
    if (parent && parent != owner) {
        kerf_unwinder_release(&owner->unwinder);
        kerf_unwinder_inherit(&owner->unwinder, &parent->unwinder);
    }
    name_thread(resolver, owner, fork->thread, name_of_thread(resolver, fork->parent_thread));
}

static void end_thread(kerf_resolver *resolver, process *owner, uint32_t id)
{
    const kerf_allocator *allocator = resolver->names.allocator;
    thread *ended = find(&resolver->threads, id);
    if (ended) {
        owner->thread_count -= ended->process == owner->id && owner->thread_count > 0;
        drop(allocator, &resolver->threads, ended, sizeof *ended);
    }
    if (owner->thread_count == 0) {
        kerf_unwinder_release(&owner->unwinder);
        drop(allocator, &resolver->processes, owner, sizeof *owner);
    }
}

/* ---- The block. docs/captures.md gives its format. ---- */

static void put_number(kerf_resolver *resolver, uint64_t number)
{
    uint8_t bytes[KERF_MAX_NUMBER_BYTES];
    kerf_buffer_add(&resolver->block, bytes, kerf_encode_number(bytes, number));
}

static void put_text(kerf_resolver *resolver, uint32_t name)
{
    const uint32_t known = resolver->block_texts.keys.count;
    const uint32_t number =
        kerf_intern(resolver->names.allocator, &resolver->block_texts, &name, sizeof name);
    resolver->block.failed |= number == KERF_NO_INDEX;
    put_number(resolver, number);
    if (number == known) {
        const char *text = resolver->names.texts.keys.items[name];
        kerf_buffer_add(&resolver->block, text, strlen(text) + 1);
    }
}

static void put_sample(kerf_resolver *resolver, process *owner, const kerf_perf_record *sample)
{
    uint32_t functions[KERF_MAX_STACK_DEPTH];
    const uint32_t thread_name = name_of_thread(resolver, sample->thread);
    uint32_t depth = kerf_unwind(&owner->unwinder, sample, functions);
    if (depth == 0 || thread_name == KERF_NO_INDEX) {
        resolver->lost_count++;
        return;
    }
    put_number(resolver, kerf_zigzag(sample->time_ns - resolver->block_time_ns));
    put_number(resolver, sample->process);
    put_number(resolver, sample->thread);
    put_text(resolver, thread_name);
    put_number(resolver, depth);
    while (depth > 0) {
        put_text(resolver, functions[--depth]);
    }
    resolver->block_time_ns = sample->time_ns;
    resolver->sample_count++;
}

void kerf_resolver_clear_block(kerf_resolver *resolver)
{
    resolver->block.bytes.count = 0;
    resolver->block.failed = false;
    resolver->block_time_ns = 0;
    kerf_interned_release(resolver->names.allocator, &resolver->block_texts);
}

bool kerf_resolver_take(kerf_resolver *resolver, const kerf_perf_record *record)
{
    kerf_sample_names *names = &resolver->names;
    resolver->lost_count += record->kind == KERF_PERF_LOST ? record->size : 0;
    process *owner = record->kind < KERF_PERF_LOST ? process_with(resolver, record->process) : NULL;
    switch (owner ? record->kind : KERF_PERF_OTHER) {
    case KERF_PERF_SAMPLE: put_sample(resolver, owner, record); break;
    case KERF_PERF_MAPPING: kerf_unwinder_map(&owner->unwinder, record); break;
    case KERF_PERF_FORK: start_thread(resolver, owner, record); break;
    case KERF_PERF_EXIT: end_thread(resolver, owner, record->thread); break;
    case KERF_PERF_EXEC:
    case KERF_PERF_NAME:
        if (record->kind == KERF_PERF_EXEC) {
            kerf_unwinder_release(&owner->unwinder);
        }
        name_thread(resolver, owner, record->thread,
                    kerf_intern_text(names->allocator, &names->texts, record->text));
        break;
    default: break;
    }
    return resolver->block.bytes.count < FULL_BLOCK_BYTES;
}

void kerf_resolver_release(kerf_resolver *resolver)
{
    const kerf_allocator *allocator = resolver->names.allocator;
    for (size_t i = 0; i < resolver->processes.capacity; i++) {
        if (resolver->processes.slots[i].key) {
            process *left = resolver->processes.slots[i].pointer;
            kerf_unwinder_release(&left->unwinder);
            kerf_free(allocator, left, sizeof *left);
        }
    }
    for (size_t i = 0; i < resolver->threads.capacity; i++) {
        if (resolver->threads.slots[i].key) {
            kerf_free(allocator, resolver->threads.slots[i].pointer, sizeof(thread));
        }
    }
    kerf_lookup_release(allocator, &resolver->processes);
    kerf_lookup_release(allocator, &resolver->threads);
    kerf_buffer_release(&resolver->block);
    kerf_interned_release(allocator, &resolver->block_texts);
    kerf_interned_release(allocator, &resolver->names.texts);
}
