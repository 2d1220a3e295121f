/* The rule that tells a leak from healthy growth, as a pure function of one series. docs/leaks.md
 * gives it in words, with its rates of error. */
#ifndef GA_ANALYSIS_TRENDS_GROWTH_H
#define GA_ANALYSIS_TRENDS_GROWTH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GA_GROWTH_LEAST_BYTES 1000000
#define GA_GROWTH_WINDOWS 3

struct ga_point {
    uint64_t time_us; /* since the process was first watched; it never falls */
    uint64_t work;    /* done by then, in any unit */
    uint64_t bytes;
    uint64_t used_bytes; /* without the unfilled ends of large arrays */
};

enum ga_course {
    GA_COURSE_TOO_FEW,
    GA_COURSE_STEADY, /* it grew steadily, and was still growing at the end */
    GA_COURSE_RECENT, /* it began to grow too recently to tell */
    GA_COURSE_SLIGHT, /* it grows steadily, but by too little to count */
    GA_COURSE_FLAT,   /* it stopped growing */
    GA_COURSE_VARIES, /* it comes and goes */
};

struct ga_growth {
    enum ga_course course;
    size_t since; /* the point at which the growth began, or from which on the series is flat */
    uint64_t grown_bytes; /* since then; 0 unless it is still growing, or may be */
    uint64_t bytes_per_hour;
};

/* Each window needs `in_window` points: 2 of censuses, or 1 where a person chose the moments. */
struct ga_growth ga_growth_judge(const struct ga_point *points, size_t count, size_t in_window);

#endif
