/* Look-ups in a profile, for the steps that build it and for its readers. */
#include "tools/profile/profile.h"

const char *kerf_thread_name(const kerf_profile *profile, uint32_t program, uint32_t thread)
{
    for (uint32_t i = 0; i < profile->threads.count; i++) {
        const kerf_named_thread *named = &profile->threads.items[i];
        if (named->program == program && named->thread == thread) {
            return profile->log.names.items[named->name].text;
        }
    }
    return NULL;
}

uint32_t kerf_bin_of(const kerf_profile *profile, uint32_t frame)
{
    KERF_ASSERT(frame < profile->frames.stream->frames.count);
    return (uint32_t)((uint64_t)frame * profile->bin_count / profile->frames.stream->frames.count);
}

uint32_t kerf_profile_frame_at(kerf_profile *profile, int64_t time)
{
    const kerf_stream *stream = profile->frames.stream;
    uint32_t at = profile->cursor;
    if (at == 0 || at == stream->frames.count || time > stream->frames.items[at].end_ns ||
        time <= stream->frames.items[at - 1].end_ns) {
        profile->cursor = kerf_frame_at(stream, time);
    }
    return profile->cursor;
}
