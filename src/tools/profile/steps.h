/* The steps that make a profile. False: out of memory. */
#ifndef KERF_TOOLS_PROFILE_STEPS_H
#define KERF_TOOLS_PROFILE_STEPS_H

#include "base/sort.h"
#include "tools/profile/profile.h"

static inline const kerf_allocator *kerf_profile_allocator(const kerf_profile *profile)
{
    return profile->log.context->allocator;
}

static inline bool kerf_range_has(const kerf_frame_range *range, uint32_t frame)
{
    return frame - range->first < range->count;
}

/* Of a frame in the range. */
static inline bool kerf_is_quiet(const kerf_profile *profile, uint32_t frame)
{
    return !(profile->frames.stream->frames.items[frame].flags & KERF_FRAME_WAS_ACTIVE);
}

static inline size_t kerf_marks_size(const kerf_profile *profile)
{
    return profile->frames.range.count / 8 + 1;
}

/* ---- Before the events ---- */

bool kerf_hitches_find(kerf_profile *profile);
bool kerf_timeline_prepare(kerf_profile *profile);
bool kerf_functions_prepare(kerf_profile *profile);
bool kerf_zone_prepare(kerf_profile *profile, const kerf_log_name *name, kerf_lookup *owners);
bool kerf_counter_prepare(kerf_profile *profile, const kerf_log_name *name);

/* ---- For each ---- */

bool kerf_zone_add(kerf_profile *profile, const kerf_log_event *event);
void kerf_zone_add_off_cpu(kerf_profile *profile, const kerf_log_event *event);
bool kerf_open_zone_add(kerf_profile *profile, const kerf_log_event *event);
void kerf_open_zones_see(kerf_profile *profile, const kerf_log_event *ended_zone);
void kerf_functions_see_zone(kerf_profile *profile, const kerf_log_event *zone);
bool kerf_consider_worker_zone(kerf_profile *profile, const kerf_log_event *zone);
bool kerf_consider_gpu_pass(kerf_profile *profile, const kerf_log_event *pass);
bool kerf_counter_take(kerf_profile *profile, const kerf_log_event *event);
bool kerf_timeline_add(kerf_profile *profile, const kerf_log_event *event);

/* ---- After them, in this order ---- */

bool kerf_zones_finish(kerf_profile *profile);
bool kerf_open_zones_finish(kerf_profile *profile);
bool kerf_counters_finish(kerf_profile *profile);
bool kerf_functions_finish(kerf_profile *profile);
bool kerf_hitches_explain(kerf_profile *profile);
bool kerf_timeline_finish(kerf_profile *profile);
bool kerf_findings_make(kerf_profile *profile);

/* Part of the last step. `main_cause` is a zone, a GPU pass, or NULL for hitches that have neither.
 */
bool kerf_find_period(kerf_profile *profile, const kerf_log_name *main_cause);

void kerf_timeline_release(const kerf_allocator *allocator, kerf_timeline *timeline);

#endif
