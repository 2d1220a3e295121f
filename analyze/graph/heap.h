/* A captured heap as flat arrays: what every reader produces and every analysis consumes.
 * Names are untrusted, valid UTF-8 with no NUL, and belong to `names`. */
#ifndef GA_GRAPH_HEAP_H
#define GA_GRAPH_HEAP_H

#include "base/array.h"
#include "base/error.h"
#include "base/names.h"
#include "graph/accounts.h"
#include "graph/addresses.h"
#include "graph/lines.h"
#include "graph/narrow.h"
#include "graph/profile.h"
#include "graph/values.h"
#include "graph/warning.h"
#include "spool/facts.h"

/* Indexes into the heap's arrays, from 0. GA_NONE is none. */
typedef uint32_t ga_object_id;
typedef uint32_t ga_ref_id;
typedef uint32_t ga_type_id;
typedef uint32_t ga_field_id;
typedef uint32_t ga_root_id;

enum ga_type_flag {
    GA_TYPE_ARRAY = 1,
    GA_TYPE_DELEGATE = 2,
    GA_TYPE_CLOSURE = 4,       /* named "Shop.Cart.Load (closure)" */
    GA_TYPE_STATE_MACHINE = 8, /* named "Shop.Cart.Load (state machine)": async or iterator */
    GA_TYPE_CONTAINER = 16,    /* a native runtime's list or table, or a part of one */
};

/* Whose code something is; rules/origin.h decides. */
enum ga_origin {
    GA_ORIGIN_SYSTEM,    /* the framework's base library, and what the compiler makes up */
    GA_ORIGIN_FRAMEWORK, /* the rest of it. From here on, fields can be holders */
    GA_ORIGIN_LIBRARY,
    GA_ORIGIN_USER,
};

struct ga_assembly {
    const char *name;      /* "Serilog"; NULL where it is unknown, and for an array */
    enum ga_origin origin; /* before `mine` is applied */
};

/* One that the process had loaded. */
struct ga_loaded_assembly {
    const char *path; /* only a name if it had no file of its own */
    struct ga_assembly assembly;
    uint8_t build[16]; /* its MVID */
};

/* Where the application's code made a sampled object, as nearly as the JIT recorded. */
struct ga_il_place {
    uint64_t build;  /* the first half of an MVID */
    uint32_t method; /* a token; 0 for no place */
    uint32_t offset;
    bool is_innermost; /* the method had called nothing that has a frame */
};

struct ga_type {
    /* As in C#, with namespaces:
     * "System.Collections.Generic.Dictionary<System.Int32, Shop.Row>+Entry[]". */
    const char *name;
    /* The source method ("Shop.Cart.Load") of a closure, of a state machine, or of a type that has
     * a state machine as a type argument, as the task of an async method does. Else NULL. */
    const char *method;
    struct ga_assembly assembly;
    ga_type_id base;    /* the class that it derives from, or GA_NONE; chains of these end */
    ga_type_id element; /* of an array, or GA_NONE */
    uint32_t flags;
    uint32_t element_size; /* of an array, in bytes; else 0 */
    uint32_t element_refs; /* reference slots in one element */
    uint32_t header_size;  /* the size of such an array with no elements */
};

enum ga_field_flag {
    GA_FIELD_ELEMENT = 1, /* in an array: named "[]", or "value" for Entry[].value */
    /* The storage of a static. The reference's source is one of the runtime's own arrays; the
     * field's owner is the class that declares the static. */
    GA_FIELD_STATIC = 2,
    /* A static that is listed among the roots as well. Paths, dominators and findings go by the
     * root and ignore the reference. Statics of collectible types are not roots. */
    GA_FIELD_ROOTED = 4,
    GA_FIELD_DEPENDENT = 8, /* "(dependent handle)": from its key to its value; no owner */
    GA_FIELD_LOADER = 16,   /* "(loader)": from a collectible type's object; no owner */
};

struct ga_field {
    const char *name; /* the source name, with the path into nested structs: "_pair.First" */
    ga_type_id owner; /* the class that declares the first part of the path, or the array type */
    ga_type_id leaf_owner; /* the struct that declares the last part; `owner` for a plain field */
    uint32_t flags;
};

struct ga_root {
    enum ga_root_kind kind;
    ga_object_id object;
    const char *name;  /* see ga_root_kind; NULL when it has none */
    ga_field_id field; /* of a static, else GA_NONE */
    /* A word on a stack that points into the object, though the runtime did not report it. It may
     * be stale, so it counts only if no other root reaches the object. */
    bool inferred;
};

static inline bool ga_root_is_static(const struct ga_root *root) {
    return root->kind == GA_ROOT_STATIC || root->kind == GA_ROOT_THREAD_STATIC;
}

static inline bool ga_root_is_handle(const struct ga_root *root) {
    return root->kind == GA_ROOT_HANDLE || root->kind == GA_ROOT_PINNED_HANDLE ||
           root->kind == GA_ROOT_COUNTED_HANDLE;
}

/* The target method of a delegate. A multicast delegate has none, but its entries do. */
struct ga_call {
    ga_object_id object;
    const char *method; /* "Shop.Poller.Tick"; a lambda is "Shop.Poller.Start (lambda)" */
};

/* A large array that is only partly in use. */
struct ga_fill {
    ga_object_id object;
    uint64_t elements;
};

/* See ga_charge_kind. The key of a duplicate is an object, and that of a collection its count. */
struct ga_charge {
    ga_object_id object;
    enum ga_charge_kind kind;
    uint64_t key;
    uint64_t amount;
};

/* Where the source declares a field or a static. */
struct ga_declaration {
    const char *name; /* as a holder: "struct session.history" */
    const char *file;
    uint32_t line;
};

#define GA_GEN_UNKNOWN 3

struct ga_age {
    uint8_t gen : 2; /* after the collection; this and the next may be GA_GEN_UNKNOWN */
    uint8_t gen_before : 2;
    uint8_t space : 2;    /* enum ga_space */
    uint8_t survivor : 1; /* one of the objects that the findings share out */
};

struct ga_capture_info {
    uint64_t pid;
    const char *runtime; /* ".NET 10.0.12" */
    const char *gc_mode; /* "workstation, concurrent"; this and the other names may be NULL */
    const char *command; /* the program's name, without arguments, which may hold secrets */
    uint64_t unix_time_ms;
    uint64_t collection;
    uint64_t gen;
    uint64_t promoted_bytes; /* by the runtime's own count */
    uint64_t pause_us;       /* how long the application was stopped, collection and capture */
    uint64_t capture_us;     /* the capture's part of that */
    enum ga_trigger_kind trigger;
    const char *trigger_text; /* one sentence on why it fired */
    struct ga_usage usage;    /* only from a spool */
};

/* It chooses the table in rules/runtime.h. */
enum ga_runtime_kind {
    GA_RUNTIME_DOTNET,
    GA_RUNTIME_EMBEDDED /* any that calls genaware.h */
};

struct ga_heap {
    struct ga_capture_info capture;

    /* By object, in order of address. The functions below read those that are not plain arrays. */
    uint32_t object_count;
    struct ga_addresses addresses;
    uint64_t *plain_addresses; /* in their place, where objects may overlap; else NULL once read */
    struct ga_sizes size;
    struct ga_ids type;
    struct ga_age *age;
    ga_ref_id *first_ref; /* object i has the references first_ref[i] to first_ref[i + 1] - 1 */

    /* Sizes may include memory outside the heap, and unknown addresses are 0, as in a .gcdump. */
    bool may_overlap;

    /* By reference. Null references are left out. */
    uint32_t ref_count;
    ga_object_id *ref_target;
    struct ga_ids ref_field; /* GA_NONE where the input has no fields */

    GA_ARRAY(struct ga_type) types; /* some have no objects; two may have one name */
    GA_ARRAY(struct ga_field) fields;
    GA_ARRAY(struct ga_root) roots;
    GA_ARRAY(struct ga_call) calls; /* in order of object */
    GA_ARRAY(struct ga_fill) fills; /* the same */
    GA_ARRAY(struct ga_collection) collections;
    GA_ARRAY(struct ga_charge) charges;
    struct ga_values values;
    ga_account_list accounts; /* those that the input has; the analysis adds the rest */
    ga_warning_list warnings;
    GA_ARRAY(struct ga_declaration) declarations;
    GA_ARRAY(struct ga_loaded_assembly) loaded; /* all but the framework's; only from a spool */
    const char *executable;                     /* the path of the process's, or NULL */
    GA_ARRAY(struct ga_il_place) made_at;
    struct ga_map made_at_numbers; /* by the tracking id of a sample */
    struct ga_line_table lines;    /* for a dump; empty until it is analysed */
    struct ga_profile profile;     /* zeroed if nothing was sampled; it has its own names */
    const char *mine;              /* the patterns of --mine, or NULL */
    struct ga_map origins;         /* see rules/origin.h */
    enum ga_runtime_kind runtime;
    struct ga_names names;
};

static inline uint64_t ga_heap_size(const struct ga_heap *heap, ga_object_id object) {
    return ga_sizes_get(&heap->size, object);
}

static inline ga_type_id ga_heap_type(const struct ga_heap *heap, ga_object_id object) {
    return ga_ids_get(&heap->type, object);
}

static inline ga_field_id ga_heap_field(const struct ga_heap *heap, ga_ref_id ref) {
    return ga_ids_get(&heap->ref_field, ref);
}

/* Each call is logarithmic, so a loop over all objects lists many addresses at a time. */
uint64_t ga_heap_address(const struct ga_heap *heap, ga_object_id object);
void ga_heap_list_addresses(const struct ga_heap *heap, ga_object_id first, size_t count,
                            uint64_t *list);

/* The object that contains the address, or GA_NONE. It needs `addresses`. */
ga_object_id ga_heap_find_container(const struct ga_heap *heap, uint64_t address);

/* For a reader: room for so many objects and references, but for their addresses. False when
 * memory runs out. */
bool ga_heap_allocate(struct ga_heap *heap, size_t objects, size_t refs);

/* The target method of a delegate, or NULL. Logarithmic. */
const char *ga_heap_call_method(const struct ga_heap *heap, ga_object_id object);

/* The bytes at the end of an array of this size that are not in use yet, where that is known. */
uint64_t ga_heap_spare_bytes(const struct ga_heap *heap, ga_object_id object, uint64_t size);

/* NULL for GA_NONE. */
static inline const char *ga_heap_field_name(const struct ga_heap *heap, ga_field_id field) {
    return field == GA_NONE ? NULL : heap->fields.items[field].name;
}

/* False for a reference that analyses ignore; see GA_FIELD_ROOTED. */
static inline bool ga_heap_ref_counts(const struct ga_heap *heap, ga_ref_id ref) {
    ga_field_id field = ga_heap_field(heap, ref);
    return field == GA_NONE || !(heap->fields.items[field].flags & GA_FIELD_ROOTED);
}

/* For a reader: removes the references whose target is GA_NONE, and returns how many. */
uint32_t ga_heap_drop_dangling_refs(struct ga_heap *heap);

/* Each adds a warning, and is false when memory runs out. A loss starts in lower case. */
#define ga_heap_warn(heap, ...)                                                                    \
    ga_heap_add_warning(heap, GA_WARNING_NOTE, ga_names_format(&(heap)->names, __VA_ARGS__))
#define ga_heap_warn_of_loss(heap, ...)                                                            \
    ga_heap_add_warning(heap, GA_WARNING_LOSS,                                                     \
                        ga_names_format(&(heap)->names, GA_LOSS_LABEL __VA_ARGS__))
bool ga_heap_add_warning(struct ga_heap *heap, enum ga_warning_kind kind, const char *pooled_text);

/* Checks every invariant stated here. Linear. */
bool ga_heap_check(const struct ga_heap *heap, struct ga_error *error);

void ga_heap_free(struct ga_heap *heap);

#endif
