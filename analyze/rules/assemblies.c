#include "rules/assemblies.h"

#include "base/text.h"

#include <jansson.h>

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

static bool list_files(struct ga_assemblies *assemblies, json_t *files, enum ga_origin origin) {
    const char *path;
    json_t *details;
    json_object_foreach(files, path, details) {
        struct span name = name_of_file(path);
        if (!ga_map_put(&assemblies->listed, ga_names_hash(name.start, name.length), origin))
            return false;
    }
    return true;
}

/* `id` is "Serilog/4.2.0". A self-contained application has the framework as runtime packs. */
static bool list_library(struct ga_assemblies *assemblies, const char *id, json_t *assets,
                         const char *type) {
    enum ga_origin origin = GA_ORIGIN_USER;
    if (type != NULL && strcmp(type, "runtimepack") == 0)
        origin = GA_ORIGIN_FRAMEWORK;
    if (type != NULL && strcmp(type, "package") == 0) {
        origin = GA_ORIGIN_LIBRARY;
        if (!ga_map_put(&assemblies->packages, ga_names_hash(id, strcspn(id, "/")), origin))
            return false;
    }
    return list_files(assemblies, json_object_get(assets, "runtime"), origin) &&
           list_files(assemblies, json_object_get(assets, "runtimeTargets"), origin);
}

bool ga_assemblies_read_deps(struct ga_assemblies *assemblies, const char *json, size_t length,
                             struct ga_error *error) {
    static const char mark[] = "\xEF\xBB\xBF";
    size_t start =
        length >= strlen(mark) && memcmp(json, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    json_t *deps = json_loadb(json + start, length - start, 0, NULL);
    json_t *targets = json_object_get(deps, "targets");
    json_t *libraries = json_object_get(deps, "libraries");
    bool ok = json_is_object(targets) || ga_fail(error, "it is not JSON with a list of targets");
    const char *key;
    json_t *target;
    json_object_foreach(targets, key, target) {
        const char *id;
        json_t *assets;
        json_object_foreach(target, id, assets) {
            json_t *type = json_object_get(json_object_get(libraries, id), "type");
            ok = ok && (list_library(assemblies, id, assets, json_string_value(type)) ||
                        ga_fail_memory(error));
        }
    }
    json_decref(deps);
    return ok;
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
