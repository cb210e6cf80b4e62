/* What the .map reader's module needs beside Kerf's own calls. */
#include <kerf/level.h>
#include <locale.h>

/* In any other locale, wasi-libc's iconv drops characters as it writes UTF-8. */
__attribute__((constructor)) static void use_utf8(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
}

__attribute__((import_module("host"), import_name("warn"))) void
host_warn(void *user, const kerf_message *warning);

typedef void warning_handler(void *user, const kerf_message *warning);

/* JavaScript cannot make a pointer to a function, so this lends it one. */
warning_handler *kerf_js_warning_handler(void)
{
    return host_warn;
}
