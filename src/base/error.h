/* The one error convention.
 *
 * A function that can fail returns false (or NULL) and describes the failure in its last argument,
 * a `struct ga_error *`: what failed, on what, and where it helps, what to do. A function that can
 * only run out of memory may go without that argument.
 *
 * A struct that owns memory is valid when zeroed, and has a ga_<module>_free that leaves it zeroed
 * again. A caller frees it whether or not the function that filled it succeeded. */
#ifndef GA_BASE_ERROR_H
#define GA_BASE_ERROR_H

#include <stdbool.h>

#define GA_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct ga_error {
    char text[1024];
};

/* The arguments may include error->text, to put context around an earlier message. */
void ga_error_set(struct ga_error *error, const char *format, ...) GA_PRINTF(2);

/* Appends ": " and the description of errno. */
void ga_error_set_errno(struct ga_error *error, const char *format, ...) GA_PRINTF(2);

/* Each sets the error and is false, for `return ga_fail(...)`. */
#define ga_fail(error, ...) (ga_error_set(error, __VA_ARGS__), ga_failed())
#define ga_fail_errno(error, ...) (ga_error_set_errno(error, __VA_ARGS__), ga_failed())
#define ga_fail_memory(error) ga_fail(error, "out of memory")

static inline bool ga_failed(void) {
    return false;
}

#endif
