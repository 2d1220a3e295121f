#include "input/input.h"

#include "base/text.h"
#include "input/common/kind.h"
#include "input/formats.h"
#include "input/nettrace/nettrace.h"
#include "input/spool/spool.h"
#include "rules/origin.h"

#include <string.h>
#include <unistd.h>

static bool parse(const struct ga_input_file *file, struct ga_input_choice choice,
                  struct ga_heap *heap, struct ga_error *error) {
    const struct ga_input_format *format = ga_input_format_of(file->bytes, file->length);
    if (format == NULL || format->read == NULL)
        return ga_fail(error, "%s %s", file->path,
                       ga_input_kind_explain(file->bytes, file->length));
    if (!format->has_several_heaps && (choice.walk > 1 || choice.has_gen || choice.has_pid))
        return ga_fail(error, "%s holds one heap: only in a .nettrace is there a %s to choose",
                       file->path,
                       choice.has_gen ? "generation" : (choice.has_pid ? "process" : "walk"));
    if (!format->has_collections && choice.only_collections)
        return ga_fail(error,
                       "%s is %s, which has a heap but no collections: record them with "
                       "`" GA_NETTRACE_RECORD_COLLECTIONS "`",
                       file->path, format->name);
    return format->read(file, choice, heap, error) &&
           (!choice.values || heap->values.are_kept ||
            ga_fail(error,
                    "%s is %s that has no values: only a core dump has them, and a capture with "
                    "--values",
                    file->path, format->name));
}

static bool has_users_type(const struct ga_heap *heap) {
    for (ga_type_id id = 0; id < heap->types.count; id++) {
        if (!(heap->types.items[id].flags & GA_TYPE_ARRAY) &&
            ga_origin_of_type(heap, id) == GA_ORIGIN_USER)
            return true;
    }
    return false;
}

static bool decide_origins(struct ga_input_choice choice, struct ga_heap *heap,
                           struct ga_error *error) {
    if (choice.mine != NULL && (heap->mine = ga_names_add(&heap->names, choice.mine)) == NULL)
        return ga_fail_memory(error);
    bool ok =
        ga_origin_decide(heap) &&
        (heap->mine == NULL || has_users_type(heap) ||
         ga_heap_warn(heap, "Nothing counts as your code, as --mine matches no assembly or type."));
    return ok || ga_fail_memory(error);
}

bool ga_input_parse(const struct ga_input_file *file, struct ga_input_choice choice,
                    struct ga_heap *heap, struct ga_error *error) {
    return parse(file, choice, heap, error) && decide_origins(choice, heap, error);
}

bool ga_input_parse_for_census(const struct ga_input_file *file, struct ga_heap *heap,
                               struct ga_error *error) {
    return ga_spool_read_for_census(file, heap, error) &&
           decide_origins((struct ga_input_choice){0}, heap, error);
}

/* The length without a last part that is this prefix and a number. */
static size_t before_number(const char *path, size_t length, const char *prefix) {
    const char *at = memrchr(path, '@', length);
    if (at == NULL || !ga_starts_with(at, prefix))
        return length;
    const char *digits = at + strlen(prefix);
    bool is_number =
        digits < path + length && digits + strspn(digits, "0123456789") == path + length;
    return is_number ? (size_t)(at - path) : length;
}

size_t ga_input_path_length(const char *path) {
    size_t length = strlen(path);
    if (access(path, F_OK) == 0)
        return length;
    size_t before_walk = before_number(path, length, "@");
    if (before_walk < length && path[before_walk + 1] != '0')
        length = before_walk;
    return before_number(path, length, "@pid");
}

bool ga_input_read(const char *path, struct ga_input_choice choice, struct ga_heap *heap,
                   struct ga_error *error) {
    size_t length = ga_input_path_length(path);
    const char *rest = path + length;
    if (ga_starts_with(rest, "@pid")) {
        if (!choice.has_pid)
            choice.pid = strtoull(rest + strlen("@pid"), NULL, 10);
        choice.has_pid = true;
        rest = strchrnul(rest + 1, '@');
    }
    if (*rest != '\0' && choice.walk == 0)
        choice.walk = strtoull(rest + 1, NULL, 10);
    char *file_path = strndup(path, length);
    struct ga_input_file file = {0};
    bool ok = (file_path != NULL || ga_fail_memory(error)) &&
              ga_input_file_open(file_path, &file, error) &&
              ga_input_parse(&file, choice, heap, error);
    ga_input_file_close(&file);
    free(file_path);
    return ok;
}
