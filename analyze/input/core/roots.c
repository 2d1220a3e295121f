#include "input/core/roots.h"

#include "dotnet/walk/scan.h"

enum {
    GET_HANDLE_ENUM = 61,
    GET_STACK_REFERENCES = 79,
    ENUM_NEXT = 6
};

enum {
    HANDLE_PINNED = 3,
    HANDLE_COUNTED = 5,
    HANDLE_DEPENDENT = 6,
    HANDLE_ASYNC_PINNED = 7
};

enum {
    IS_INTERIOR = 1,
    FROM_CODE = 0
};

struct handle {
    uint64_t domain, address, secondary;
    uint32_t kind, is_strong, unused[3];
};

struct stack_reference {
    uint32_t unused[3];
    uint64_t address, object;
    uint32_t flags, source_kind;
    uint64_t source, stack_pointer;
};

static bool next(struct ga_com *list, void *item) {
    uint32_t count = 0;
    return GA_COM_METHOD(list, ENUM_NEXT, uint32_t, void *, uint32_t *)(list, 1, item, &count) >=
               0 &&
           count == 1;
}

static void add_root(struct ga_clr_gc_state *state, struct ga_clr_root root) {
    state->incomplete |= !ga_pages_append(&state->roots, &root, sizeof root);
}

static enum ga_root_kind kind_of(const struct handle *handle) {
    if (handle->kind == HANDLE_PINNED || handle->kind == HANDLE_ASYNC_PINNED)
        return GA_ROOT_PINNED_HANDLE;
    return handle->kind == HANDLE_COUNTED ? GA_ROOT_COUNTED_HANDLE : GA_ROOT_HANDLE;
}

static bool add_handles(const struct ga_dac *dac, struct ga_clr_gc_state *state) {
    struct ga_com *list = NULL;
    if (!ga_dac_get(dac, GET_HANDLE_ENUM, &list))
        return false;
    struct ga_peek peek = {.memory = &dac->memory->interface};
    uint64_t count = 0;
    for (struct handle handle; next(list, &handle); count++) {
        uint64_t object = ga_peek_word(&peek, handle.address);
        if (handle.kind == HANDLE_DEPENDENT)
            ga_clr_gc_state_add_dependents(state, 1, &object, &handle.secondary);
        else if (handle.is_strong && object != 0)
            add_root(state, (struct ga_clr_root){object, 0, kind_of(&handle)});
    }
    ga_com_release(list);
    return count > 0;
}

static bool add_stack(const struct ga_dac *dac, uint32_t thread, struct ga_clr_gc_state *state,
                      struct ga_walk *walk) {
    struct ga_com *list = NULL;
    if (GA_COM_METHOD(dac->sos, GET_STACK_REFERENCES, uint32_t, struct ga_com **)(dac->sos, thread,
                                                                                  &list) < 0)
        return false;
    for (struct stack_reference reference; next(list, &reference);) {
        if (!ga_clr_gc_state_in_heap(state, reference.object))
            continue;
        struct ga_key function = {.kind = GA_CLR_KEY_FUNCTION};
        if (reference.source_kind == FROM_CODE)
            function.value = ga_dac_function_at(dac, reference.source);
        if (reference.flags & IS_INTERIOR)
            ga_spool_add_stack_word(&walk->spool, reference.object,
                                    function.value ? ga_keys_add(&walk->labels, function)
                                                   : GA_NONE);
        else
            add_root(state, (struct ga_clr_root){reference.object, function.value, GA_ROOT_STACK});
    }
    ga_com_release(list);
    return true;
}

bool ga_core_roots_read(const struct ga_dac *dac, const struct ga_pages *threads,
                        struct ga_clr_gc_state *state, struct ga_walk *walk) {
    const struct ga_dac_thread *thread = threads->bytes;
    state->has_all_stack_roots = true;
    for (size_t i = 0; i < GA_PAGES_COUNT(threads, *thread); i++) {
        if (thread[i].os_id != 0 && !add_stack(dac, thread[i].os_id, state, walk))
            state->has_all_stack_roots = false;
    }
    return add_handles(dac, state);
}
