#include "rules/origin.h"

#include "base/text.h"
#include "rules/runtime.h"

#include <fnmatch.h>
#include <stdio.h>

/* In a table of origins: a namespace, or a class's name, that several origins have. */
#define MIXED (GA_ORIGIN_USER + 1)

/* The compiler puts these in the assembly that needs them. */
static bool is_compilers(const char *name) {
    return name[0] == '<' || ga_starts_with(name, "(collection expression)") ||
           ga_starts_with(name, "(inline array)");
}

static enum ga_origin by_namespace(const char *name) {
    static const char *const system[] = {"System.", "Internal.", "Interop+", "Interop."};
    for (size_t i = 0; i < GA_COUNT_OF(system); i++) {
        if (ga_starts_with(name, system[i]) || is_compilers(name))
            return GA_ORIGIN_SYSTEM;
    }
    return ga_starts_with(name, "Microsoft.") ? GA_ORIGIN_FRAMEWORK : GA_ORIGIN_USER;
}

/* The length of a name's dotted start: "Shop.Cache" of "Shop.Cache<Shop.Row>+Entry[]". */
static size_t stem_length(const char *name) {
    return strcspn(name, "<+[( ");
}

static size_t without_last_part(const char *name, size_t length) {
    const char *dot = memrchr(name, '.', length);
    return dot ? (size_t)(dot - name) : 0;
}

bool ga_origin_learn(struct ga_map *origins, const char *type, enum ga_origin origin) {
    for (size_t length = stem_length(type); length > 0; length = without_last_part(type, length)) {
        uint64_t key = ga_names_hash(type, length);
        uint32_t known = ga_map_get(origins, key);
        if (known == origin || known == MIXED)
            break;
        if (!ga_map_put(origins, key, known == GA_NONE ? origin : MIXED))
            return false;
    }
    return true;
}

enum ga_origin ga_origin_of_name(const struct ga_map *origins, const char *name) {
    uint32_t known = GA_NONE;
    for (size_t length = stem_length(name); length > 0 && known == GA_NONE;
         length = without_last_part(name, length))
        known = ga_map_get(origins, ga_names_hash(name, length));
    return known < MIXED ? known : by_namespace(name);
}

bool ga_origin_is_users_method(const struct ga_map *origins, const char *method) {
    return method != NULL && strchr(method, '.') != NULL &&
           ga_origin_of_name(origins, method) == GA_ORIGIN_USER;
}

static bool is_mine(const char *patterns, const struct ga_type *type) {
    for (size_t length; patterns += strspn(patterns, ", "), (length = strcspn(patterns, ", ")) > 0;
         patterns += length) {
        char pattern[256];
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (fnmatch(pattern, type->name, FNM_CASEFOLD) == 0 ||
            (type->assembly.name && fnmatch(pattern, type->assembly.name, FNM_CASEFOLD) == 0))
            return true;
    }
    return false;
}

enum ga_origin ga_origin_of_type(const struct ga_heap *heap, ga_type_id id) {
    const struct ga_type *type = &heap->types.items[id];
    if (type->flags & GA_TYPE_CONTAINER)
        return GA_ORIGIN_SYSTEM;
    if (type->flags & GA_TYPE_ARRAY)
        return ga_origin_of_name(&heap->origins, type->name);
    enum ga_origin origin = type->assembly.name && !is_compilers(type->name)
                                ? type->assembly.origin
                                : by_namespace(type->name);
    if (heap->mine == NULL || !ga_rules_of(heap)->has_classes || origin == GA_ORIGIN_SYSTEM)
        return origin;
    if (is_mine(heap->mine, type))
        return GA_ORIGIN_USER;
    return origin == GA_ORIGIN_USER ? GA_ORIGIN_LIBRARY : origin;
}

bool ga_origin_decide(struct ga_heap *heap) {
    ga_map_clear(&heap->origins);
    for (ga_type_id id = 0; ga_rules_of(heap)->has_classes && id < heap->types.count; id++) {
        const struct ga_type *type = &heap->types.items[id];
        if (!(type->flags & GA_TYPE_ARRAY) &&
            !ga_origin_learn(&heap->origins, type->name, ga_origin_of_type(heap, id)))
            return false;
    }
    for (size_t i = 0; i < heap->profile.frames.count; i++) {
        struct ga_frame *frame = &heap->profile.frames.items[i];
        frame->users = stem_length(frame->name) > 0 &&
                       ga_origin_of_name(&heap->origins, frame->name) == GA_ORIGIN_USER;
    }
    return true;
}

const char *ga_origin_name(enum ga_origin origin) {
    if (origin == GA_ORIGIN_USER)
        return "yours";
    return origin == GA_ORIGIN_LIBRARY ? "library" : "framework";
}
