/* Sizes, times and counts as people type and read them. Nothing here depends on the locale. */
#ifndef GA_BASE_UNITS_H
#define GA_BASE_UNITS_H

#include "base/error.h"

#include <stdint.h>

/* `1500000`, `1_500_000`, `1,500,000`, `1.5MB`, `1.5 mb`, `4MiB`, `0x16E360`; MB is decimal and MiB
 * binary. An ambiguous text (`16E360`, `1,5MB`) fails with a message that shows both readings. */
bool ga_units_parse_size(const char *text, uint64_t *bytes, struct ga_error *error);

/* `500us`, `20ms`, `1.5s`, `5m`, `2h`. Only zero may go without a unit. */
bool ga_units_parse_time(const char *text, uint64_t *microseconds, struct ga_error *error);

/* A whole number, written like a size with no unit. */
bool ga_units_parse_count(const char *text, uint64_t *count, struct ga_error *error);

/* Returned by value, so that `ga_units_size(n).text` can be an argument of printf. */
struct ga_figure {
    char text[32];
};

struct ga_figure ga_units_size(uint64_t bytes);        /* 640 B, 12.5 KB, 1.06 MB */
struct ga_figure ga_units_time(uint64_t microseconds); /* 640 us, 12.5 ms, 1.06 s */
struct ga_figure ga_units_count(uint64_t count);       /* 2,001 */

#endif
