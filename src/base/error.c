#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ga_error_set(struct ga_error *error, const char *format, ...) {
    struct ga_error message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    *error = message;
}

void ga_error_set_errno(struct ga_error *error, const char *format, ...) {
    int cause = errno;
    struct ga_error message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    ga_error_set(error, "%s: %s", message.text, strerror(cause));
}
