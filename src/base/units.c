#include "base/units.h"

#include <inttypes.h>
#include <stdio.h>

typedef unsigned __int128 wide;

/* Three significant digits in the largest unit that leaves a whole part. */
static struct ga_figure scale(uint64_t value, const char *const *names, unsigned name_count) {
    struct ga_figure figure;
    unsigned step = 0;
    wide divisor = 1;
    while (step + 1 < name_count && (wide)value * 2 >= divisor * 1999) {
        divisor *= 1000;
        step++;
    }
    uint64_t hundredths = (uint64_t)(((wide)value * 100 + divisor / 2) / divisor);
    uint64_t tenths = (uint64_t)(((wide)value * 10 + divisor / 2) / divisor);
    if (step > 0 && hundredths < 1000)
        snprintf(figure.text, sizeof figure.text, "%" PRIu64 ".%02" PRIu64 " %s", hundredths / 100,
                 hundredths % 100, names[step]);
    else if (step > 0 && tenths < 1000)
        snprintf(figure.text, sizeof figure.text, "%" PRIu64 ".%" PRIu64 " %s", tenths / 10,
                 tenths % 10, names[step]);
    else
        snprintf(figure.text, sizeof figure.text, "%" PRIu64 " %s",
                 (uint64_t)((value + divisor / 2) / divisor), names[step]);
    return figure;
}

struct ga_figure ga_units_size(uint64_t bytes) {
    static const char *const names[] = {"B", "KB", "MB", "GB", "TB"};
    return scale(bytes, names, 5);
}

struct ga_figure ga_units_time(uint64_t microseconds) {
    static const char *const names[] = {"us", "ms", "s"};
    return scale(microseconds, names, 3);
}

struct ga_figure ga_units_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct ga_figure figure = {{0}};
    char *out = figure.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return figure;
}
