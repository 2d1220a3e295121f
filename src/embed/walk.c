#include "embed/walk.h"

#include "base/array.h"
#include "base/units.h"
#include "embed/guard.h"
#include "embed/modules.h"
#include "embed/name_table.h"
#include "embed/object_list.h"
#include "embed/sized.h"

#include <errno.h>

enum phase {
    PHASE_OBJECTS,
    PHASE_REFERENCES,
    PHASE_ROOTS
};

enum nonsense {
    NONSENSE_STRUCT,
    NONSENSE_PLACE,
    NONSENSE_OVERLAP,
    NONSENSE_OFFSET,
    NONSENSE_ROOT_KIND,
    NONSENSE_CALL,
    NONSENSE_COUNT
};

static const char *const nonsense_texts[NONSENSE_COUNT] = {
    [NONSENSE_STRUCT] = "Objects with no struct_size, which were dropped",
    [NONSENSE_PLACE] = "Objects with an impossible address or size, which were dropped",
    [NONSENSE_OVERLAP] = "Objects that overlap another, and were dropped",
    [NONSENSE_OFFSET] = "References with an offset outside their object, which have no name",
    [NONSENSE_ROOT_KIND] = "Roots of an unknown kind, which count as the runtime's own",
    [NONSENSE_CALL] = "Calls of a genaware_add function in the wrong callback, which were ignored",
};

static const char *const callback_names[] = {"walk_objects", "walk_references", "walk_roots"};

struct genaware_walk {
    const struct genaware_host *host;
    struct ga_spool_writer *spool;
    enum phase phase;
    volatile uint64_t progress;
    const char *failure; /* what the current callback did that ends the capture */
    uint64_t nonsense[NONSENSE_COUNT];
    struct ga_object_list objects;
    const struct ga_object_list_entry *current; /* the object whose references are being walked */

    struct ga_name_table name_table;
};

/* In a clone this does not return, since the host's loop may never end. */
static void fail(struct genaware_walk *walk, const char *failure) {
    walk->failure = failure;
    ga_guard_escape(failure);
}

static bool admit(struct genaware_walk *walk, enum phase phase) {
    if (walk == NULL || walk->failure != NULL)
        return false;
    walk->nonsense[NONSENSE_CALL] += walk->phase != phase;
    return walk->phase == phase;
}

/* This also ends a callback that goes round a cycle of references or of roots. */
static void check_spool(struct genaware_walk *walk) {
    walk->progress++;
    if (walk->spool->failure != 0)
        fail(walk, "reported more than the disk or GENAWARE_DISK has room for");
}

static uint8_t as_gen(uint32_t gen) {
    return gen < GA_GEN_OLDEST ? (uint8_t)gen : GA_GEN_OLDEST;
}

void genaware_add_object(struct genaware_walk *walk, const struct genaware_object *given) {
    struct genaware_object object;
    if (!admit(walk, PHASE_OBJECTS))
        return;
    if (!ga_sized_copy(&object, sizeof object, given,
                       offsetof(struct genaware_object, type_name))) {
        walk->nonsense[NONSENSE_STRUCT]++;
        return;
    }
    uint64_t address = (uintptr_t)object.address;
    if (address == 0 || address >= GA_CENSUS_ADDRESS_LIMIT || object.bytes == 0 ||
        object.bytes >= GA_SPOOL_NAMED_OFFSET) {
        walk->nonsense[NONSENSE_PLACE]++;
        return;
    }
    walk->progress++;
    int host_errno = errno;
    struct ga_object_list_entry entry = {.address = address,
                                         .size = object.bytes,
                                         .type = ga_name_table_type(&walk->name_table, &object),
                                         .label =
                                             ga_name_table_function(&walk->name_table, &object),
                                         .gen_before = as_gen(object.gen_before),
                                         .gen = as_gen(object.gen)};
    if (!ga_object_list_add(&walk->objects, &entry))
        fail(walk, "reported more objects than there is memory for");
    if (ga_object_list_is_cycling(&walk->objects))
        fail(walk, "reports the same objects over and over");
    errno = host_errno;
}

void genaware_add_reference(struct genaware_walk *walk, size_t offset, const void *target,
                            const char *name) {
    if (!admit(walk, PHASE_REFERENCES) || target == NULL)
        return;
    if (name == NULL && offset >= walk->current->size) {
        walk->nonsense[NONSENSE_OFFSET]++;
        name = "(outside the object)";
    }
    int host_errno = errno;
    uint64_t place =
        name ? ga_name_table_field(&walk->name_table, walk->current->type, name) : offset;
    ga_spool_add_ref(walk->spool, place, (uintptr_t)target);
    errno = host_errno;
    check_spool(walk);
}

void genaware_add_root(struct genaware_walk *walk, uint32_t kind, const void *variable,
                       const void *target, const char *name) {
    static const enum ga_root_kind kinds[] = {[GENAWARE_ROOT_GLOBAL] = GA_ROOT_STATIC,
                                              [GENAWARE_ROOT_STACK] = GA_ROOT_STACK,
                                              [GENAWARE_ROOT_HANDLE] = GA_ROOT_HANDLE,
                                              [GENAWARE_ROOT_FINALIZER] = GA_ROOT_FINALIZER};
    if (!admit(walk, PHASE_ROOTS) || target == NULL)
        return;
    int host_errno = errno;
    bool known = kind < GA_COUNT_OF(kinds);
    walk->nonsense[NONSENSE_ROOT_KIND] += !known;
    uint32_t label =
        ga_name_table_root(&walk->name_table, kind == GENAWARE_ROOT_GLOBAL ? variable : NULL, name);
    ga_spool_add_root(walk->spool, known ? kinds[kind] : GA_ROOT_OTHER, (uintptr_t)target, label);
    errno = host_errno;
    check_spool(walk);
}

static void write_objects(struct genaware_walk *walk) {
    const struct ga_object_list_entry *entries = walk->objects.entries.bytes;
    ga_spool_begin_objects(walk->spool);
    for (size_t i = 0; i < ga_object_list_count(&walk->objects) && walk->spool->failure == 0; i++) {
        const struct ga_object_list_entry *entry = &entries[i];
        walk->current = entry;
        walk->progress++;
        ga_spool_begin_object(walk->spool, entry->address, entry->size, entry->type, entry->label);
        walk->host->walk_references(walk, walk->host->context, (const void *)entry->address);
        ga_spool_end_object(walk->spool);
    }
    ga_spool_end_objects(walk->spool);
}

static void call_host(void *argument) {
    struct genaware_walk *walk = argument;
    if (walk->phase == PHASE_OBJECTS)
        walk->host->walk_objects(walk, walk->host->context);
    else if (walk->phase == PHASE_REFERENCES)
        write_objects(walk);
    else
        walk->host->walk_roots(walk, walk->host->context);
}

static void call_host_guarded(void *argument) {
    struct genaware_walk *walk = argument;
    walk->failure = ga_guard_run(call_host, walk, &walk->progress);
}

static bool run_phase(struct genaware_walk *walk, enum phase phase, const struct ga_walk *capture,
                      struct ga_error *error) {
    walk->phase = phase;
    ga_stack_run_on_callers(capture->stack, capture->in_clone ? call_host_guarded : call_host,
                            walk);
    if (walk->failure != NULL)
        return ga_fail(error, "the host's %s %s", callback_names[phase], walk->failure);
    return !walk->name_table.failed ||
           ga_fail(error, "there is no memory for the names, or there are more than 16,777,216");
}

static bool describe_heap(struct genaware_walk *walk, const struct ga_embed_gc_state *gc_state,
                          const struct ga_walk *capture, struct ga_error *error) {
    if (!run_phase(walk, PHASE_OBJECTS, capture, error))
        return false;
    if (!ga_object_list_sort(&walk->objects))
        return ga_fail_memory(error);
    walk->nonsense[NONSENSE_OVERLAP] = ga_object_list_drop_overlaps(&walk->objects);
    ga_object_list_write_ages(&walk->objects, gc_state->gen, walk->spool);
    if (!run_phase(walk, PHASE_REFERENCES, capture, error) ||
        !run_phase(walk, PHASE_ROOTS, capture, error))
        return false;
    if (!ga_name_table_write(&walk->name_table, walk->spool))
        return ga_fail_errno(error, "cannot store the names");
    if (walk->name_table.needs_modules)
        ga_modules_write(walk->spool);
    if (gc_state->debug_dir != NULL)
        ga_spool_add_debug_folder(walk->spool, gc_state->debug_dir);
    for (size_t i = 0; i < NONSENSE_COUNT; i++) {
        if (walk->nonsense[i] > 0)
            ga_spool_add_warning(walk->spool, "%s: %s.", nonsense_texts[i],
                                 ga_units_count(walk->nonsense[i]).text);
    }
    return true;
}

bool ga_embed_walk(void *context, struct ga_walk *capture, struct ga_error *error) {
    struct ga_embed_gc_state *gc_state = context;
    struct ga_pages pages = {0};
    struct genaware_walk *walk = ga_pages_extend(&pages, sizeof *walk);
    if (walk == NULL)
        return ga_fail_memory(error);
    walk->host = &gc_state->host;
    walk->spool = &capture->spool;
    ga_name_table_open(&walk->name_table, (uintptr_t)gc_state->host.walk_objects);
    gc_state->walking = true;
    bool ok = describe_heap(walk, gc_state, capture, error);
    gc_state->walking = false;
    ga_name_table_free(&walk->name_table);
    ga_pages_free(&walk->objects.entries);
    ga_pages_free(&pages);
    return ok;
}

bool ga_embed_name_keys(void *context, struct ga_walk *capture, struct ga_spool_writer *names,
                        struct ga_error *error) {
    (void)context;
    (void)capture;
    (void)names;
    (void)error;
    return true;
}
