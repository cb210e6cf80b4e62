/* External merge sort. Items are sorted in memory, a run at a time, and each run is appended to
 * a temporary file. The runs are then merged in one k-way pass, through a binary heap that is
 * ordered by each run's next item. Items that fit in one run never touch the disk. */
#include "tools/logs/external_sort.h"

#include <errno.h>
#include <stdlib.h>

enum { WINDOW = 256 };

/* A sorted part of the file. */
struct kerf_sorted_run {
    uint64_t next, end; /* in the file, in items */
    uint32_t window;    /* where in `held` its items are read to */
    uint32_t at, count; /* in there */
};

static int compare(const void *a, const void *b)
{
    const kerf_sort_item *x = a, *y = b;
    if (x->track != y->track) {
        return x->track < y->track ? -1 : 1;
    }
    if (x->time != y->time) {
        return x->time < y->time ? -1 : 1;
    }
    if (x->length != y->length) {
        return x->length > y->length ? -1 : 1;
    }
    return (x->order > y->order) - (x->order < y->order);
}

static bool file_worked(const kerf_sorter *sorter, int error)
{
    kerf_context *context = sorter->context;
    return kerf_file_succeeded(context, error, context->file, "sort it in a temporary file");
}

static bool write_run(kerf_sorter *sorter)
{
    kerf_context *context = sorter->context;
    uint32_t count = sorter->held.count;
    kerf_sorted_run run = {sorter->added - count, sorter->added, sorter->runs.count * WINDOW, 0, 0};
    qsort(sorter->held.items, count, sizeof *sorter->held.items, compare);
    int error = sorter->file ? 0 : kerf_file_open_temporary(&sorter->file);
    if (!error &&
        fwrite(sorter->held.items, sizeof *sorter->held.items, count, sorter->file) != count) {
        error = errno ? errno : EIO;
    }
    sorter->held.count = 0;
    return file_worked(sorter, error) && KERF_APPEND(context, &sorter->runs, run);
}

bool kerf_sorter_add(kerf_sorter *sorter, const kerf_sort_item *item)
{
    KERF_ASSERT(sorter->taken == 0 && sorter->run_length > 0);
    kerf_context *context = sorter->context;
    if (sorter->held.count == sorter->run_length && !write_run(sorter)) {
        return false;
    }
    sorter->added++;
    return KERF_APPEND(context, &sorter->held, *item);
}

static bool refill(kerf_sorter *sorter, kerf_sorted_run *run)
{
    const size_t size = sizeof *sorter->held.items;
    run->at = 0;
    run->count = (uint32_t)KERF_MIN(run->end - run->next, WINDOW);
    int error = kerf_file_seek(sorter->file, run->next * size);
    if (!error &&
        fread(sorter->held.items + run->window, size, run->count, sorter->file) != run->count) {
        error = EIO;
    }
    run->next += run->count;
    return file_worked(sorter, error);
}

static const kerf_sort_item *head_of(const kerf_sorter *sorter, uint32_t run)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a sorter with a file has runs */
    return &sorter->held.items[sorter->runs.items[run].window + sorter->runs.items[run].at];
}

static void sift_down(kerf_sorter *sorter, uint32_t parent)
{
    for (uint32_t child; (child = 2 * parent + 1) < sorter->runs.count; parent = child) {
        child += child + 1 < sorter->runs.count &&
                 compare(head_of(sorter, child + 1), head_of(sorter, child)) < 0;
        if (compare(head_of(sorter, child), head_of(sorter, parent)) >= 0) {
            return;
        }
        kerf_sorted_run lower = sorter->runs.items[parent];
        sorter->runs.items[parent] = sorter->runs.items[child];
        sorter->runs.items[child] = lower;
    }
}

static bool begin_taking(kerf_sorter *sorter)
{
    kerf_context *context = sorter->context;
    if (!sorter->file) {
        qsort(sorter->held.items, sorter->held.count, sizeof *sorter->held.items, compare);
        return true;
    }
    if (!write_run(sorter)) {
        return false;
    }
    KERF_RELEASE(context->allocator, &sorter->held);
    size_t room = (size_t)sorter->runs.count * WINDOW;
    bool is_good = kerf_allocated(context, KERF_RESERVE(context->allocator, &sorter->held, room));
    for (uint32_t i = sorter->runs.count; is_good && i-- > 0;) {
        is_good = refill(sorter, &sorter->runs.items[i]);
        sift_down(sorter, i);
    }
    return is_good;
}

bool kerf_sorter_take(kerf_sorter *sorter, kerf_sort_item *item)
{
    if (sorter->taken == sorter->added || (sorter->taken == 0 && !begin_taking(sorter))) {
        return false;
    }
    sorter->taken++;
    if (!sorter->file) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): with no file it holds them all */
        *item = sorter->held.items[sorter->taken - 1];
        return true;
    }
    *item = *head_of(sorter, 0);
    kerf_sorted_run *run = sorter->runs.items;
    if (++run->at == run->count) {
        if (run->next == run->end) {
            *run = sorter->runs.items[--sorter->runs.count];
        } else if (!refill(sorter, run)) {
            return false;
        }
    }
    sift_down(sorter, 0);
    return true;
}

void kerf_sorter_release(kerf_sorter *sorter)
{
    if (sorter->file) {
        fclose(sorter->file);
        sorter->file = NULL;
    }
    KERF_RELEASE(sorter->context->allocator, &sorter->held);
    KERF_RELEASE(sorter->context->allocator, &sorter->runs);
}
