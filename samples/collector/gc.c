#include "heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NURSERY_SIZE ((size_t)2 * 1024 * 1024)
#define SMALLEST_OLD_LIMIT ((size_t)64 * 1024)

static struct gc_heap heap;

static void *need(void *memory) {
    if (memory == NULL) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static void push(struct gc_list *list, void *item) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->items = need(realloc((void *)list->items, list->capacity * sizeof item));
    }
    list->items[list->count++] = item;
}

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static bool is_young(const void *object) {
    return (uintptr_t)object - (uintptr_t)heap.nursery < NURSERY_SIZE;
}

void **gc_pointer(const struct gc_header *object, size_t number) {
    const struct gc_type *type = object->type;
    size_t offset = type->is_vector ? type->size + number * sizeof(void *) : type->pointers[number];
    return offset > 0 && offset < object->bytes ? (void **)((char *)object + offset) : NULL;
}

/* Visits the roots, and the pointers of each object that is grey or that a visit makes grey. */
static void trace(void (*visit)(void **pointer)) {
    for (size_t i = 0; i < heap.globals.count; i++)
        visit(heap.globals.items[i]);
    for (size_t i = 0; i < heap.locals.count; i++)
        visit(heap.locals.items[i]);
    while (heap.grey.count > 0) {
        const struct gc_header *object = heap.grey.items[--heap.grey.count];
        void **pointer;
        for (size_t i = 0; (pointer = gc_pointer(object, i)) != NULL; i++)
            visit(pointer);
    }
}

static void promote(void **pointer) {
    struct gc_header *object = *pointer;
    if (object == NULL || !is_young(object))
        return;
    if (object->link == NULL) {
        struct gc_header *copy = memcpy(need(malloc(object->bytes)), object, object->bytes);
        copy->promoted_in = heap.collections;
        copy->link = heap.old;
        heap.old = copy;
        heap.old_bytes += copy->bytes;
        object->link = copy;
        push(&heap.grey, copy);
    }
    *pointer = object->link;
}

static void collect_minor(void) {
    uint64_t start = now_ns();
    size_t old_bytes = heap.old_bytes;
    heap.collections++;
    while (heap.remembered.count > 0) {
        struct gc_header *object = heap.remembered.items[--heap.remembered.count];
        object->remembered = false;
        push(&heap.grey, object);
    }
    trace(promote);
    heap.nursery_used = 0;
    gc_watch_collected(&heap, false, heap.old_bytes - old_bytes, now_ns() - start);
}

static void mark(void **pointer) {
    struct gc_header *object = *pointer;
    if (object != NULL && !object->marked) {
        object->marked = true;
        push(&heap.grey, object);
    }
}

/* The nursery and the remembered set must be empty. */
static void collect_major(void) {
    uint64_t start = now_ns();
    heap.collections++;
    trace(mark);
    for (struct gc_header **link = &heap.old; *link != NULL;) {
        struct gc_header *object = *link;
        if (object->marked) {
            object->marked = false;
            link = &object->link;
        } else {
            *link = object->link;
            heap.old_bytes -= object->bytes;
            free(object);
        }
    }
    heap.old_limit = 2 * heap.old_bytes + SMALLEST_OLD_LIMIT;
    gc_watch_collected(&heap, true, 0, now_ns() - start);
}

static void collect(void) {
    collect_minor();
    if (heap.old_bytes > heap.old_limit)
        collect_major();
}

void gc_start(void) {
    heap.nursery = need(malloc(NURSERY_SIZE));
    heap.old_limit = SMALLEST_OLD_LIMIT;
    gc_watch_start(&heap);
}

void *gc_new(const struct gc_type *type, size_t extra) {
    need(extra <= NURSERY_SIZE / 2 ? heap.nursery : NULL);
    size_t bytes = (type->size + extra + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (bytes > NURSERY_SIZE - heap.nursery_used)
        collect();
    struct gc_header *object = memset(heap.nursery + heap.nursery_used, 0, bytes);
    heap.nursery_used += bytes;
    heap.allocated += bytes;
    object->type = type;
    object->bytes = bytes;
    return object;
}

void gc_remember(struct gc_header *object) {
    if (!is_young(object) && !object->remembered) {
        object->remembered = true;
        push(&heap.remembered, object);
    }
}

void gc_add_global(void *variable) {
    push(&heap.globals, variable);
}

void gc_push_local(void *variable) {
    push(&heap.locals, variable);
}

void gc_pop_locals(size_t count) {
    heap.locals.count -= count;
}

void gc_idle(void) {
    if (heap.nursery_used > NURSERY_SIZE / 2)
        collect();
}

size_t gc_allocated(void) {
    return heap.allocated;
}
