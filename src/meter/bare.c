/* Starting and stopping with no operating system. */
#include "meter/state.h"

#ifdef KERF_FREESTANDING

kerf_status kerf_meter_start_at(int level, const kerf_meter_options *options)
{
    if (!options || !options->memory || !options->clock || options->capture_path ||
        options->flight_ns || kerf_meter_is_running()) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_meter_options given = *options;
    kerf_mapping *plan = given.memory;
    size_t bytes = given.memory_bytes >= sizeof *plan && (uintptr_t)plan % 8 == 0
                       ? kerf_meter_plan(&given, plan)
                       : 0;
    if (bytes == 0) {
        return KERF_BAD_ARGUMENT;
    }
    KERF_FILL(plan + 1, 0, bytes - sizeof *plan);
    plan->level = (uint32_t)level;
    kerf_meter_open(&given, plan, given.memory, &(kerf_host){0});
    return KERF_OK;
}

kerf_status kerf_meter_stop(void)
{
    kerf_meter_close();
    return KERF_OK;
}

kerf_status kerf_meter_save(const char *path)
{
    (void)path;
    return KERF_BAD_ARGUMENT;
}

#endif
