#include "dotnet/walk/statics.h"

#include "base/units.h"
#include "dotnet/walk/continuations.h"
#include "dotnet/walk/storage.h"

/* An EEClass lists its FieldDescs. Each has its class, and a word with these parts. */
#define FIELD_ROW(bits) ((uint32_t)(bits)&0xFFFFFF)
#define FIELD_IS_STATIC(bits) ((bits) >> 24 & 1)
#define FIELD_IS_THREAD_STATIC(bits) ((bits) >> 25 & 1)
#define FIELD_IS_IN_IMAGE(bits) ((bits) >> 26 & 1)
#define FIELD_OFFSET(bits) ((bits) >> 32 & 0x7FFFFFF)
#define FIELD_TYPE(bits) ((bits) >> 59)

/* A static of a struct type is stored boxed, so it is a reference too. */
enum {
    TYPE_STRUCT = 0x11,
    TYPE_CLASS = 0x12
};
#define FIELD_TOKEN 0x04000000

struct statics {
    struct ga_clr_scan *scan;
    const struct ga_clr_storage *storage;
    struct ga_pages locals; /* of each thread that has some */
    uint64_t written[2];    /* plain and thread statics */
    uint64_t unreadable_classes;
};

static void write_slot(struct statics *statics, ga_clr_class class, uint64_t bits, uint64_t base) {
    struct ga_clr_scan *scan = statics->scan;
    uint64_t slot = base + FIELD_OFFSET(bits);
    if (base == 0 || !ga_clr_gc_state_in_heap(scan->gc_state, slot) ||
        ga_clr_scan_object(scan, slot) == 0)
        return;
    struct ga_key key = {class, GA_CLR_KEY_STATIC, FIELD_TOKEN | FIELD_ROW(bits)};
    ga_spool_add_static(&scan->walk->spool, slot,
                        ga_clr_scan_number(scan, &scan->walk->labels, key),
                        FIELD_IS_THREAD_STATIC(bits) ? GA_ROOT_THREAD_STATIC : GA_ROOT_STATIC,
                        !ga_clr_scan_is_collectible(scan, class));
    statics->written[FIELD_IS_THREAD_STATIC(bits)]++;
}

static void write_field(struct statics *statics, ga_clr_class class, uint64_t bits) {
    if (!FIELD_IS_THREAD_STATIC(bits)) {
        write_slot(statics, class, bits, statics->storage->statics(statics->scan, class));
        return;
    }
    const uint64_t *locals = statics->locals.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&statics->locals, *locals); i++)
        write_slot(statics, class, bits,
                   statics->storage->thread_statics(statics->scan, class, locals[i]));
}

static void write_class(struct statics *statics, ga_clr_class class) {
    struct ga_clr_scan *scan = statics->scan;
    if (ga_clr_is_continuation(&scan->peek, class))
        return;
    ga_clr_class canonical;
    uint64_t shared = ga_clr_shared_class(&scan->peek, class, &canonical);
    statics->unreadable_classes += shared == 0;
    /* The list has no count that all versions agree on, but it ends where the pattern does. */
    for (uint64_t field = ga_clr_scan_word(scan, shared + ga_clr_layouts.class.fields);
         ga_clr_scan_word(scan, field + ga_clr_layouts.field.class) == canonical;
         field += ga_clr_layouts.field.size) {
        uint64_t bits = ga_clr_scan_word(scan, field + ga_clr_layouts.field.bits);
        if (FIELD_TYPE(bits) == 0)
            break;
        if (FIELD_IS_STATIC(bits) && !FIELD_IS_IN_IMAGE(bits) &&
            (FIELD_TYPE(bits) == TYPE_CLASS || FIELD_TYPE(bits) == TYPE_STRUCT))
            write_field(statics, class, bits);
    }
}

static void warn_of_gaps(const struct statics *statics) {
    struct ga_clr_scan *scan = statics->scan;
    struct ga_spool_writer *spool = &scan->walk->spool;
    uint64_t missing = statics->unreadable_classes + scan->registry->lost;
    /* The runtime's own library has statics in every program. */
    if (statics->written[0] == 0)
        ga_spool_add_warning(
            spool,
            "Statics show as GC handles, because this runtime stores them in an unknown way.");
    else if (scan->registry->lacks_earlier_classes)
        ga_spool_add_warning(spool, "Statics of some classes that were loaded before the attach "
                                    "have no names, and show as GC handles.");
    else if (missing > 0)
        ga_spool_add_warning(spool,
                             "The statics of %s classes have no names, and show as GC handles.",
                             ga_units_count(missing).text);
    /* A small program that crashes may not have used one yet. */
    bool may_have_none =
        scan->peek.memory != GA_OWN_MEMORY && scan->version <= GA_CLR_NEWEST_TESTED;
    if (statics->written[0] > 0 && statics->locals.length == 0 && !may_have_none)
        ga_spool_add_warning(
            spool,
            "Thread statics have no names, because this runtime stores them in an unknown way.");
}

void ga_clr_statics_write(struct ga_clr_scan *scan) {
    struct statics statics = {
        .scan = scan, .storage = scan->version == 8 ? &ga_clr_storage_8 : &ga_clr_storage_9};
    const ga_clr_thread *threads = scan->registry->threads.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&scan->registry->threads, *threads); i++) {
        uint64_t locals = statics.storage->locals(scan, threads[i]);
        if (locals != 0 && !ga_pages_append(&statics.locals, &locals, sizeof locals))
            scan->out_of_memory = true;
    }
    const struct ga_clr_loaded_class *classes = scan->registry->classes.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&scan->registry->classes, *classes); i++)
        write_class(&statics, classes[i].class);
    warn_of_gaps(&statics);
    ga_pages_free(&statics.locals);
}
