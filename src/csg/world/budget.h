/* What one call of an update may do. Every stage works in slices, and asks between them whether the
 * budget is spent. A budget that is NULL never is. */
#ifndef KERF_CSG_WORLD_BUDGET_H
#define KERF_CSG_WORLD_BUDGET_H

#include "base/memory.h"
#include "base/system.h"

#include <kerf/csg.h>

#include <stdatomic.h>

/* A limit of zero is no limit. */
typedef struct kerf_work_budget {
    uint32_t patches;
    uint64_t deadline_ns, length_ns;
    atomic_uint spent;   /* patches worked on, and slices of other work that take about as long */
    uint32_t items;      /* of light work, that do not yet make a slice */
    atomic_bool is_over; /* once it is found to be spent, it stays so */
} kerf_work_budget;

/* A slice of light work, such as a pass over a list, is so many items. */
enum { KERF_SLICE = 64 };

/* Starts the clock. Returns `room`, or NULL if there is no limit. `given` may be NULL. */
static inline kerf_work_budget *kerf_start_budget(kerf_work_budget *room,
                                                  const kerf_update_budget *given)
{
    if (!given || (given->max_patches == 0 && given->max_ns == 0)) {
        return NULL;
    }
    const uint64_t length = KERF_MIN(given->max_ns, UINT64_MAX / 2);
    *room = (kerf_work_budget){given->max_patches, length > 0 ? kerf_now_ns() + length : 0,
                               .length_ns = length};
    return room;
}

static inline bool kerf_is_spent(const kerf_work_budget *budget)
{
    return budget && atomic_load_explicit(&budget->is_over, memory_order_relaxed);
}

/* Whether the call can afford the milliseconds that the system may take over a huge page. */
static inline bool kerf_is_ample(const kerf_work_budget *budget)
{
    return !budget || budget->length_ns >= 50000000;
}

/* Counts work that has been done, and returns whether the budget is now spent. So a call always
 * makes some progress. */
static inline bool kerf_spend(kerf_work_budget *budget, uint32_t patches)
{
    if (budget && patches > 0) {
        const uint32_t spent = atomic_fetch_add(&budget->spent, patches) + patches;
        if ((budget->patches > 0 && spent >= budget->patches) ||
            (budget->deadline_ns > 0 && kerf_now_ns() >= budget->deadline_ns)) {
            budget->is_over = true;
        }
    }
    return kerf_is_spent(budget);
}

/* The same for items of light work, on the calling thread. */
static inline bool kerf_spend_items(kerf_work_budget *budget, uint32_t count)
{
    if (!budget) {
        return false;
    }
    const uint32_t items = budget->items + count;
    budget->items = items % KERF_SLICE;
    return kerf_spend(budget, items / KERF_SLICE);
}

#endif
