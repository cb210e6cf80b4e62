#include "tools/logs/external_sort.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>

enum { WINDOW = 256 };

/* A sorted part of the file. */
struct kerf_spool_run {
    uint64_t next, end; /* in the file, in items */
    uint32_t window;    /* where in `held` its items are read to */
    uint32_t at, count; /* in there */
};

static int compare(const void *a, const void *b)
{
    const kerf_spooled *x = a, *y = b;
    if (x->lane != y->lane) {
        return x->lane < y->lane ? -1 : 1;
    }
    if (x->time != y->time) {
        return x->time < y->time ? -1 : 1;
    }
    if (x->length != y->length) {
        return x->length > y->length ? -1 : 1;
    }
    return (x->order > y->order) - (x->order < y->order);
}

static bool file_worked(const kerf_spool *spool, int error)
{
    kerf_context *context = spool->context;
    return kerf_file_succeeded(context, error, context->file, "sort it in a temporary file");
}

static bool write_run(kerf_spool *spool)
{
    kerf_context *context = spool->context;
    uint32_t count = spool->held.count;
    kerf_spool_run run = {spool->added - count, spool->added, spool->runs.count * WINDOW, 0, 0};
    qsort(spool->held.items, count, sizeof *spool->held.items, compare);
    int error = spool->file ? 0 : kerf_file_open_temporary(&spool->file);
    if (!error &&
        fwrite(spool->held.items, sizeof *spool->held.items, count, spool->file) != count) {
        error = errno ? errno : EIO;
    }
    spool->held.count = 0;
    return file_worked(spool, error) &&
           kerf_allocated(context, KERF_PUSH(context->allocator, &spool->runs, run));
}

bool kerf_spool_add(kerf_spool *spool, const kerf_spooled *item)
{
    kerf_context *context = spool->context;
    if (spool->held.count == spool->run_length && !write_run(spool)) {
        return false;
    }
    spool->added++;
    return kerf_allocated(context, KERF_PUSH(context->allocator, &spool->held, *item));
}

static bool refill(kerf_spool *spool, kerf_spool_run *run)
{
    const size_t size = sizeof *spool->held.items;
    run->at = 0;
    run->count = (uint32_t)KERF_MIN(run->end - run->next, WINDOW);
    int error = kerf_file_seek(spool->file, run->next * size);
    if (!error &&
        fread(spool->held.items + run->window, size, run->count, spool->file) != run->count) {
        error = EIO;
    }
    run->next += run->count;
    return file_worked(spool, error);
}

static const kerf_spooled *head_of(const kerf_spool *spool, uint32_t run)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a spool with a file has runs */
    return &spool->held.items[spool->runs.items[run].window + spool->runs.items[run].at];
}

static void sift_down(kerf_spool *spool, uint32_t parent)
{
    for (uint32_t child; (child = 2 * parent + 1) < spool->runs.count; parent = child) {
        child += child + 1 < spool->runs.count &&
                 compare(head_of(spool, child + 1), head_of(spool, child)) < 0;
        if (compare(head_of(spool, child), head_of(spool, parent)) >= 0) {
            return;
        }
        kerf_spool_run lower = spool->runs.items[parent];
        spool->runs.items[parent] = spool->runs.items[child];
        spool->runs.items[child] = lower;
    }
}

static bool begin_taking(kerf_spool *spool)
{
    kerf_context *context = spool->context;
    if (!spool->file) {
        qsort(spool->held.items, spool->held.count, sizeof *spool->held.items, compare);
        return true;
    }
    if (!write_run(spool)) {
        return false;
    }
    KERF_RELEASE(context->allocator, &spool->held);
    size_t room = (size_t)spool->runs.count * WINDOW;
    bool is_good = kerf_allocated(context, KERF_RESERVE(context->allocator, &spool->held, room));
    for (uint32_t i = spool->runs.count; is_good && i-- > 0;) {
        is_good = refill(spool, &spool->runs.items[i]);
        sift_down(spool, i);
    }
    return is_good;
}

bool kerf_spool_take(kerf_spool *spool, kerf_spooled *item)
{
    if (spool->taken == spool->added || (spool->taken == 0 && !begin_taking(spool))) {
        return false;
    }
    spool->taken++;
    if (!spool->file) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): with no file it holds them all */
        *item = spool->held.items[spool->taken - 1];
        return true;
    }
    *item = *head_of(spool, 0);
    kerf_spool_run *run = spool->runs.items;
    if (++run->at == run->count) {
        if (run->next == run->end) {
            *run = spool->runs.items[--spool->runs.count];
        } else if (!refill(spool, run)) {
            return false;
        }
    }
    sift_down(spool, 0);
    return true;
}

void kerf_spool_release(kerf_spool *spool)
{
    if (spool->file) {
        fclose(spool->file);
        spool->file = NULL;
    }
    KERF_RELEASE(spool->context->allocator, &spool->held);
    KERF_RELEASE(spool->context->allocator, &spool->runs);
}
