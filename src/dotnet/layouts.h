/* Where things are in the runtime's private structures. Each starts as in the versions that do not
 * state it, and is replaced by what this runtime's contract says. Stated or not, its user checks
 * what it finds there. Each pointer is probed before it is followed, and where a check fails, the
 * name is given up with a warning. tests/e2e/test_names.py tries them on every supported version.
 *
 *   a MethodTable        is readable, and each object ends inside its region, or the capture fails
 *   a class's fields     the class and its EEClass point at each other, and each field at the class
 *   statics, .NET 8      the module has one index in both places, and each index is in its table
 *   statics, later       the data points back at the class or the thread, and a thread's array has
 *                        the length that the thread records
 *   any static           the converter believes only a slot of an Object[] that holds an object
 *   a delegate           its base class is the contract's, or has the known sizes
 *   a continuation       the runtime knows a method at its address; for its variables, the code's
 *                        header points back at the method, and the counts add up
 *   a method's stub      has the known instructions; for any other code the runtime is asked
 *   a LoaderAllocator    its object points back, and each collectible type with objects has one
 *   a thread's stack     the last managed frame is between its bounds, on at least one thread
 *   a module's classes   the runtime's own library has valid classes in those tables */
#ifndef GA_DOTNET_LAYOUTS_H
#define GA_DOTNET_LAYOUTS_H

#include "dotnet/contract.h"

/* An offset that has to be searched for, or that this runtime has no use for. */
#define GA_CLR_UNSTATED UINT64_MAX

/* Offsets and sizes in bytes. A name that ends in _at is the address of a variable, or 0. */
struct ga_clr_layouts {
    struct {
        uint64_t block_at;
        uint64_t shared_mask;
    } profilers;
    struct {
        uint64_t loader_module; /* in the auxiliary data */
        uint64_t table;         /* this and the next are in the EEClass */
        uint64_t fields;
    } class;
    struct {
        uint64_t size;
        uint64_t class;
        uint64_t bits;
    } field;
    /* Two structures that end where a class's auxiliary data starts. */
    struct {
        uint64_t size;
        uint64_t base;
        uint64_t thread_size;
        uint64_t thread_index;
    } statics;
    struct {
        uint64_t count;
        uint64_t collectible_count;
        uint64_t array;
        uint64_t collectible_handles;
    } locals;
    struct {
        uint64_t managed_id;
        uint64_t locals;
        uint64_t frame;
        uint64_t stack_top;
        uint64_t stack_bottom;
        uint64_t call_site; /* in the frame of a call to native code */
    } thread;
    struct {
        uint64_t definitions;
        uint64_t instantiations;
        uint64_t allocator;
        uint64_t allocator_handle; /* in the LoaderAllocator */
    } module;
    struct {
        uint64_t next;
        uint64_t entries;
        uint64_t count;
    } definitions;
    struct {
        uint64_t buckets;
        uint64_t class; /* this and the next are in an entry */
        uint64_t next;
    } instantiations;
    struct {
        uint64_t base_class_at;
        uint64_t list;
        uint64_t code;        /* a thunk that drops `this`, for a static method... */
        uint64_t static_code; /* ...which is then here */
        uint64_t extra;       /* the length of the list, or a MethodDesc; -1 for native code */
    } delegate;
    struct {
        uint64_t base_class_at;
        uint64_t shared_class_at;
        uint64_t resume_info;
        uint64_t code; /* in the resume info */
    } continuation;
    struct {
        uint64_t function;
        uint64_t debug_info;
    } code_header;
};

/* It changes only before the runtime's first callback. */
extern struct ga_clr_layouts ga_clr_layouts;

/* False if the contract, which may be NULL, has another MethodTable than method_table.h. */
bool ga_clr_layouts_read(const struct ga_clr_contract *contract);

/* The words to try, from `first` to before `end`: the stated one, or else all in a range. */
struct ga_clr_offsets {
    uint64_t first;
    uint64_t end;
};

static inline struct ga_clr_offsets ga_clr_offsets_to_try(uint64_t stated, uint64_t first,
                                                          uint64_t end) {
    return stated == GA_CLR_UNSTATED ? (struct ga_clr_offsets){first, end}
                                     : (struct ga_clr_offsets){stated, stated + 1};
}

#endif
