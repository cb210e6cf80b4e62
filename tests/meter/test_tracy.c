#include "decode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tracy/TracyC.h>

static char heard[256];

static void hear(const char *what, int64_t number)
{
    size_t used = strlen(heard);
    (void)snprintf(heard + used, sizeof heard - used, "%s %d, ", what, (int)number);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are Tracy's */
TracyCZoneCtx ___tracy_emit_zone_begin(const struct ___tracy_source_location_data *at,
                                       int32_t active)
{
    static uint32_t zones;
    hear(at->name, active ? ++zones : 0);
    return (TracyCZoneCtx){zones};
}

void ___tracy_emit_zone_end(TracyCZoneCtx zone)
{
    hear("end", zone.id);
}

void ___tracy_emit_frame_mark(const char *name)
{
    hear("frame", name != NULL);
}

void ___tracy_emit_plot_int(const char *name, int64_t value)
{
    hear(name, value);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void all_is_forwarded_and_the_run_says_so(void **state)
{
    (void)state;
    assert_ok(kerf_meter_start(&(kerf_meter_options){.capture_path = "tracy.kerf"}));
    KERF_ZONE_BEGIN("outer");
    KERF_ZONE_BEGIN("inner");
    KERF_GAUGE("bodies", "", 12);
    KERF_ZONE_END();
    KERF_ZONE_END();
    KERF_FRAME();
    assert_ok(kerf_meter_stop());
    assert_string_equal(heard, "outer 1, inner 2, bodies 12, end 2, end 1, frame 0, ");
    decoded *d = decode_file("tracy.kerf");
    assert_non_null(strstr(d->info, "instrumented=true\n"));
    free(d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_is_forwarded_and_the_run_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
