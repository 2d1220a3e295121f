#include "rules/assemblies.h"

#include "base/text.h"
#include "format/json.h"

/* The base library. Much of it also comes as packages, for applications that want a newer one. */
static const char *const base_library[] = {
    "System.Buffers",      "System.Collections", "System.ComponentModel",
    "System.Console",      "System.Data.Common", "System.Diagnostics",
    "System.Formats",      "System.IO",          "System.Linq",
    "System.Memory",       "System.Net",         "System.ObjectModel",
    "System.Private",      "System.Reflection",  "System.Runtime",
    "System.Security",     "System.Text",        "System.Threading",
    "System.Transactions",
};

struct span {
    const char *start;
    size_t length;
};

/* "Serilog" for "lib/net8.0/Serilog.dll". */
static struct span name_of_file(const char *path) {
    const char *name = basename(path);
    bool has_ending = ga_ends_with(name, ".dll") || ga_ends_with(name, ".exe");
    return (struct span){name, strlen(name) - (has_ending ? strlen(".dll") : 0)};
}

struct deps {
    struct ga_assemblies *assemblies;
    struct ga_map origins; /* by the hash of a library's id */
    bool has_targets;
};

/* `id` is "Serilog/4.2.0". A self-contained application has the framework as runtime packs. */
static bool add_library(void *argument, const char *id, const char *type) {
    struct deps *deps = argument;
    bool is_package = strcmp(type, "package") == 0;
    return ga_map_put(&deps->origins, ga_names_hash(id, strlen(id)),
                      is_package ? GA_ORIGIN_LIBRARY : GA_ORIGIN_FRAMEWORK) &&
           (!is_package || ga_map_put(&deps->assemblies->packages,
                                      ga_names_hash(id, strcspn(id, "/")), GA_ORIGIN_LIBRARY));
}

static bool add_file(void *argument, const char *id, const char *path) {
    struct deps *deps = argument;
    uint32_t origin = ga_map_get(&deps->origins, ga_names_hash(id, strlen(id)));
    struct span name = name_of_file(path);
    deps->has_targets = true;
    return ga_map_put(&deps->assemblies->listed, ga_names_hash(name.start, name.length),
                      origin == GA_NONE ? GA_ORIGIN_USER : origin);
}

bool ga_assemblies_read_deps(struct ga_assemblies *assemblies, const char *json, size_t length,
                             struct ga_error *error) {
    static const char libraries[] =
        "SELECT l.key, t.atom FROM json_each(?1, '$.libraries') l, json_each(l.value) t"
        " WHERE l.type = 'object' AND l.key NOT NULL AND t.key = 'type' AND t.atom IN ('package', "
        "'runtimepack')";
    static const char files[] =
        "SELECT l.key, f.key FROM json_each(?1, '$.targets') t, json_each(t.value) l,"
        " json_each(l.value) a, json_each(a.value) f"
        " WHERE t.type = 'object' AND l.type = 'object' AND a.type = 'object'"
        " AND a.key IN ('runtime', 'runtimeTargets')";
    struct deps deps = {.assemblies = assemblies};
    char *text = strndup(json, length);
    if (text == NULL)
        return ga_fail_memory(error);
    const char *start = ga_text_after_mark(text);
    bool ok = ga_json_select(libraries, start, add_library, &deps) &&
              ga_json_select(files, start, add_file, &deps) && deps.has_targets;
    ga_map_free(&deps.origins);
    free(text);
    return ok || ga_fail(error, "it is not JSON with a list of targets");
}

static bool is_base_library(const char *name) {
    for (size_t i = 0; i < GA_COUNT_OF(base_library); i++) {
        if (ga_starts_with(name, base_library[i]))
            return true;
    }
    return false;
}

/* A package may bring more than it lists, as a test adapter does. Those share its name. */
static bool is_named_after_package(const struct ga_assemblies *assemblies, const char *name) {
    for (size_t length = strlen(name); length > 0; length--) {
        if ((name[length] == '\0' || name[length] == '.') &&
            ga_map_get(&assemblies->packages, ga_names_hash(name, length)) != GA_NONE)
            return true;
    }
    return false;
}

static enum ga_origin origin_of(const struct ga_assemblies *assemblies, const char *path,
                                const char *name) {
    const char *shared = strstr(path, "/shared/Microsoft.");
    uint32_t listed = ga_map_get(&assemblies->listed, ga_names_hash(name, strlen(name)));
    if (listed == GA_ORIGIN_FRAMEWORK || (shared != NULL && strstr(shared, ".App/") != NULL))
        return ga_starts_with(name, "System.") ? GA_ORIGIN_SYSTEM : GA_ORIGIN_FRAMEWORK;
    if (listed != GA_ORIGIN_USER && is_base_library(name))
        return GA_ORIGIN_SYSTEM;
    if (listed != GA_NONE)
        return listed;
    if (is_named_after_package(assemblies, name))
        return GA_ORIGIN_LIBRARY;
    /* What the framework generates, and all of it in a program that is a single file. */
    return ga_starts_with(name, "System.") || ga_starts_with(name, "Microsoft.")
               ? GA_ORIGIN_FRAMEWORK
               : GA_ORIGIN_USER;
}

struct ga_assembly ga_assemblies_judge(const struct ga_assemblies *assemblies, const char *path,
                                       struct ga_names *names) {
    struct span file = name_of_file(path);
    const char *name = ga_names_add_bytes(names, file.start, file.length);
    return (struct ga_assembly){name, name ? origin_of(assemblies, path, name) : GA_ORIGIN_USER};
}

void ga_assemblies_free(struct ga_assemblies *assemblies) {
    ga_map_free(&assemblies->listed);
    ga_map_free(&assemblies->packages);
}
