/* Figures as people read them. The text lasts to the end of the expression, as in
 * puts(kerf_format_ms(2).text). NAN is a dash. */
#ifndef KERF_TOOLS_WRITING_WORDING_H
#define KERF_TOOLS_WRITING_WORDING_H

#include <stdint.h>

typedef struct kerf_formatted {
    char text[40];
} kerf_formatted;

kerf_formatted kerf_format_ms(double milliseconds); /* 1.25 ms, 310 us */
kerf_formatted kerf_format_ns(uint64_t nanoseconds);
kerf_formatted kerf_format_count(double count);   /* 12,345 or 0.25 */
kerf_formatted kerf_format_percent(double share); /* 12% or 0.4% */
kerf_formatted kerf_format_change(double share);  /* +12.0%, or 25x */

#endif
