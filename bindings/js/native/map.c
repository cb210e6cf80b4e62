/* JavaScript cannot make a pointer to a function, so this lends it one for a level's warnings. */
#include <kerf/level.h>

__attribute__((import_module("host"), import_name("warn"))) void
host_warn(void *user, const kerf_message *warning);

typedef void warning_handler(void *user, const kerf_message *warning);

warning_handler *kerf_js_warning_handler(void)
{
    return host_warn;
}
