#include "input/gcdump/roots.h"

#include "graph/column.h"
#include "input/common/foreign_names.h"
#include "input/common/foreign_statics.h"
#include "input/common/foreign_text.h"

#include <stdio.h>

#define STATIC_PREFIX "[static var "

struct group {
    ga_object_id node;
    enum ga_root_kind kind;
};

struct rooter {
    const struct ga_gcdump *dump;
    struct ga_heap *heap;
    GA_ARRAY(struct group) groups;
    bool statics_have_owners;
};

static const char *title_of(const struct rooter *rooter, ga_object_id object) {
    return rooter->dump->types.items[ga_heap_type(rooter->heap, object)].name;
}

static bool is_group(const struct rooter *rooter, ga_object_id object) {
    return ga_heap_size(rooter->heap, object) == 0 && title_of(rooter, object)[0] == '[';
}

/* A title that does not tell leaves the kind as that of the group above. */
static enum ga_root_kind kind_of(const char *title, enum ga_root_kind above) {
    static const struct {
        const char *word;
        enum ga_root_kind kind;
    } words[] = {
        {"thread static", GA_ROOT_THREAD_STATIC},
        {"static vars", GA_ROOT_STATIC},
        {"local var", GA_ROOT_STACK},
        {"finaliz", GA_ROOT_FINALIZER},
        {"COM/WinRT", GA_ROOT_COUNTED_HANDLE},
        {"pinn", GA_ROOT_PINNED_HANDLE},
        {"handle", GA_ROOT_HANDLE},
    };
    if (ga_starts_with(title, STATIC_PREFIX))
        return above == GA_ROOT_THREAD_STATIC ? above : GA_ROOT_STATIC;
    for (size_t i = 0; i < GA_COUNT_OF(words); i++) {
        if (strcasestr(title, words[i].word) != NULL)
            return words[i].kind;
    }
    return above;
}

static bool list_groups(struct rooter *rooter, ga_object_id top) {
    struct ga_heap *heap = rooter->heap;
    uint64_t *is_listed = ga_bits_new(heap->object_count);
    bool ok =
        is_listed != NULL && ga_array_push(&rooter->groups, (struct group){top, GA_ROOT_OTHER});
    if (ok)
        ga_bits_set(is_listed, top);
    for (size_t i = 0; ok && i < rooter->groups.count; i++) {
        struct group above = rooter->groups.items[i];
        for (ga_ref_id ref = heap->first_ref[above.node];
             ok && ref < heap->first_ref[above.node + 1]; ref++) {
            ga_object_id node = heap->ref_target[ref];
            if (!is_group(rooter, node) || ga_bits_get(is_listed, node))
                continue;
            ga_bits_set(is_listed, node);
            struct group group = {node, kind_of(title_of(rooter, node), above.kind)};
            ok = ga_array_push(&rooter->groups, group);
        }
    }
    free(is_listed);
    return ok;
}

/* PerfView puts the declaring class before a static's name. Files that were made from events, as
 * those of dotnet-gcdump are, have the type of its value there instead. */
static bool have_owners(const struct rooter *rooter) {
    const struct ga_heap *heap = rooter->heap;
    size_t statics = 0;
    size_t named_after_value = 0;
    for (size_t i = 0; i < rooter->groups.count; i++) {
        ga_object_id node = rooter->groups.items[i].node;
        const char *title = title_of(rooter, node);
        if (!ga_starts_with(title, STATIC_PREFIX) ||
            heap->first_ref[node] == heap->first_ref[node + 1])
            continue;
        const char *value = title_of(rooter, heap->ref_target[heap->first_ref[node]]);
        statics++;
        named_after_value +=
            strncmp(title + strlen(STATIC_PREFIX), value, strcspn(value, " ")) == 0;
    }
    return 4 * named_after_value < 3 * statics;
}

static const char *name_static(const struct rooter *rooter, const char *title) {
    struct ga_foreign_text copy;
    snprintf(copy.bytes, sizeof copy.bytes, "%s", title + strlen(STATIC_PREFIX));
    if (ga_ends_with(copy.bytes, "]"))
        copy.bytes[strlen(copy.bytes) - 1] = '\0';
    char *dot = strrchr(copy.bytes, '.');
    if (dot == NULL || !rooter->statics_have_owners)
        return ga_foreign_static_name(rooter->heap, NULL, dot ? dot + 1 : copy.bytes);
    *dot = '\0';
    struct ga_text raw = {0};
    struct ga_type owner = {0};
    ga_foreign_name_from_gcdump(copy.bytes, &raw);
    bool ok =
        !raw.failed && ga_foreign_name_type(ga_text_string(&raw), &rooter->heap->names, &owner);
    ga_text_free(&raw);
    return ok ? ga_foreign_static_name(rooter->heap, owner.name, dot + 1) : NULL;
}

static bool add_roots(const struct rooter *rooter, struct group group, ga_field_id field) {
    struct ga_heap *heap = rooter->heap;
    const char *title = title_of(rooter, group.node);
    struct ga_root root = {.kind = group.kind, .field = GA_NONE};
    if (ga_starts_with(title, STATIC_PREFIX) && (root.name = name_static(rooter, title)) == NULL)
        return false;
    /* A dependent handle keeps its value only for the sake of a key, which the file leaves out. */
    root.inferred = strcasecmp(title, "[Dependent Handles]") == 0;
    for (ga_ref_id ref = heap->first_ref[group.node]; ref < heap->first_ref[group.node + 1];
         ref++) {
        root.object = heap->ref_target[ref];
        ga_ids_set(&heap->ref_field, ref, field);
        bool is_null = ga_heap_size(heap, root.object) == 0 && ga_heap_type(heap, root.object) == 0;
        if (!is_null && !is_group(rooter, root.object) && !ga_array_push(&heap->roots, root))
            return false;
    }
    return true;
}

bool ga_gcdump_roots(const struct ga_gcdump *dump, ga_object_id top, struct ga_heap *heap) {
    struct rooter rooter = {.dump = dump, .heap = heap};
    ga_field_id field;
    bool ok =
        list_groups(&rooter, top) && ga_foreign_add_field(heap, "(root)", GA_FIELD_ROOTED, &field);
    rooter.statics_have_owners = have_owners(&rooter);
    for (size_t i = 0; ok && i < rooter.groups.count; i++)
        ok = add_roots(&rooter, rooter.groups.items[i], field);
    ga_array_free(&rooter.groups);
    return ok;
}
