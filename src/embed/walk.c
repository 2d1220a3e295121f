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
    struct ga_census census;
    const struct ga_census_entry *current; /* the object whose references are being walked */

    struct ga_lexicon lexicon;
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
    struct ga_census_entry entry = {.address = address,
                                    .size = object.bytes,
                                    .type = ga_lexicon_type(&walk->lexicon, &object),
                                    .label = ga_lexicon_function(&walk->lexicon, &object),
                                    .gen_before = as_gen(object.gen_before),
                                    .gen = as_gen(object.gen)};
    if (!ga_census_add(&walk->census, &entry))
        fail(walk, "reported more objects than there is memory for");
    if (ga_census_is_cycling(&walk->census))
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
    uint64_t place = name ? ga_lexicon_field(&walk->lexicon, walk->current->type, name) : offset;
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
        ga_lexicon_root(&walk->lexicon, kind == GENAWARE_ROOT_GLOBAL ? variable : NULL, name);
    ga_spool_add_root(walk->spool, known ? kinds[kind] : GA_ROOT_OTHER, (uintptr_t)target, label);
    errno = host_errno;
    check_spool(walk);
}

static void write_objects(struct genaware_walk *walk) {
    const struct ga_census_entry *entries = walk->census.entries.bytes;
    ga_spool_begin_objects(walk->spool);
    for (size_t i = 0; i < ga_census_count(&walk->census) && walk->spool->failure == 0; i++) {
        const struct ga_census_entry *entry = &entries[i];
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
    return !walk->lexicon.failed ||
           ga_fail(error, "there is no memory for the names, or there are more than 16,777,216");
}

static bool describe_heap(struct genaware_walk *walk, const struct ga_embed_moment *moment,
                          const struct ga_walk *capture, struct ga_error *error) {
    if (!run_phase(walk, PHASE_OBJECTS, capture, error))
        return false;
    if (!ga_census_sort(&walk->census))
        return ga_fail_memory(error);
    walk->nonsense[NONSENSE_OVERLAP] = ga_census_drop_overlaps(&walk->census);
    ga_census_write_ages(&walk->census, moment->gen, walk->spool);
    if (!run_phase(walk, PHASE_REFERENCES, capture, error) ||
        !run_phase(walk, PHASE_ROOTS, capture, error))
        return false;
    if (!ga_lexicon_write(&walk->lexicon, walk->spool))
        return ga_fail_errno(error, "cannot store the names");
    if (walk->lexicon.needs_modules)
        ga_modules_write(walk->spool);
    if (moment->debug_dir != NULL)
        ga_spool_add_debug_folder(walk->spool, moment->debug_dir);
    for (size_t i = 0; i < NONSENSE_COUNT; i++) {
        if (walk->nonsense[i] > 0)
            ga_spool_add_warning(walk->spool, "%s: %s.", nonsense_texts[i],
                                 ga_units_count(walk->nonsense[i]).text);
    }
    return true;
}

bool ga_embed_walk(void *context, struct ga_walk *capture, struct ga_error *error) {
    struct ga_embed_moment *moment = context;
    struct ga_pages pages = {0};
    struct genaware_walk *walk = ga_pages_extend(&pages, sizeof *walk);
    if (walk == NULL)
        return ga_fail_memory(error);
    walk->host = &moment->host;
    walk->spool = &capture->spool;
    ga_lexicon_open(&walk->lexicon, (uintptr_t)moment->host.walk_objects);
    moment->walking = true;
    bool ok = describe_heap(walk, moment, capture, error);
    moment->walking = false;
    ga_lexicon_free(&walk->lexicon);
    ga_pages_free(&walk->census.entries);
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
