#include "cli/output.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

/* Why the first write to stdout failed. A stream remembers only that one did. */
static int write_errno;

__attribute__((format(printf, 1, 0))) static void print_message(const char *format,
                                                                va_list values) {
    char message[4096];
    vsnprintf(message, sizeof message, format, values);
    struct ga_page page = {0};
    ga_page_line(&page, "genaware: %s", message);
    fputs(page.text.failed ? "genaware: out of memory\n" : ga_text_string(&page.text), stderr);
    ga_page_free(&page);
}

void ga_output_message(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_message(format, values);
    va_end(values);
}

int ga_output_failure(const struct ga_error *error) {
    ga_output_message("%s", error->text);
    return GA_EXIT_FAILED;
}

int ga_output_no_memory(void) {
    ga_output_message("out of memory");
    return GA_EXIT_FAILED;
}

int ga_output_usage(const struct ga_command *command_or_null, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_message(format, values);
    va_end(values);
    if (command_or_null != NULL)
        fprintf(stderr, "See 'genaware %s --help'.\n", command_or_null->name);
    else
        fputs("See 'genaware --help'.\n", stderr);
    return GA_EXIT_USAGE;
}

/* With no locale set, as in most containers, the terminal at the other end still takes UTF-8. */
static bool takes_unicode(void) {
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < GA_COUNT_OF(variables); i++) {
        const char *locale = getenv(variables[i]);
        if (locale != NULL && *locale != '\0')
            return strcasestr(locale, "utf") != NULL;
    }
    return true;
}

struct ga_page ga_output_page(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool refused = (no_colour != NULL && *no_colour != '\0') ||
                   (terminal != NULL && strcmp(terminal, "dumb") == 0);
    return (struct ga_page){.colour = !refused && isatty(fileno(stream)),
                            .unicode = takes_unicode()};
}

static void note_write_error(void) {
    if (write_errno == 0)
        write_errno = errno;
}

int ga_output_write(FILE *stream, struct ga_text *text) {
    int status = text->failed ? ga_output_no_memory() : GA_EXIT_DONE;
    size_t length = text->bytes.count;
    if (!text->failed &&
        (fwrite(ga_text_string(text), 1, length, stream) < length || fflush(stream) != 0) &&
        stream == stdout)
        note_write_error();
    ga_text_free(text);
    return status;
}

int ga_output_finish(int status) {
    if (fflush(stdout) != 0)
        note_write_error();
    if (!ferror(stdout) || write_errno == EPIPE)
        return status;
    ga_output_message("cannot write the output: %s", strerror(write_errno ? write_errno : EIO));
    return GA_EXIT_FAILED;
}

void ga_output_losses(const ga_warning_list *warnings) {
    for (size_t i = 0; i < warnings->count; i++) {
        if (warnings->items[i].kind == GA_WARNING_LOSS)
            ga_output_message("%s", warnings->items[i].text);
    }
}
