#include "tools/capture/stall.h"

#include "text/text.h"

#include <string.h>

bool kerf_is_idle_zone(const char *name, const char *owner)
{
    return strcmp(name, "idle") == 0 && kerf_text_same(owner, KERF_WAIT, SIZE_MAX);
}

void kerf_stall_follow(kerf_stall *stall, const kerf_source *source, const kerf_record *record)
{
    const kerf_name *name = kerf_source_name(source, record->name);
    stall->end_ns = KERF_MAX(stall->end_ns, record->time);
    /* Zones come before the frames that they are in, so at first any thread may be the one. */
    bool may_end_frames = stall->frame_ns == 0 || record->thread == stall->frame_thread;
    if (record->tag == KERF_RECORD_FRAME && record->time >= stall->frame_ns) {
        stall->frame_ns = record->time;
        stall->frame_thread = record->thread;
    } else if (record->tag == KERF_RECORD_END && may_end_frames &&
               kerf_is_idle_zone(name->text, name->tag)) {
        stall->idle_ns = record->time;
        stall->idle_thread = record->thread;
    } else if (record->tag == KERF_RECORD_OPEN && may_end_frames) {
        stall->ends_idle = kerf_is_idle_zone(name->text, name->tag); /* the innermost comes last */
    }
}

uint64_t kerf_stall_ns(const kerf_stall *stall)
{
    uint64_t idle_ns = stall->idle_thread == stall->frame_thread ? stall->idle_ns : 0;
    return stall->frame_ns > 0 ? stall->end_ns - KERF_MAX(stall->frame_ns, idle_ns) : 0;
}
