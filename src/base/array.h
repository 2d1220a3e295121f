/* Growable arrays. A zeroed one is empty; a failed growth leaves it as it was. */
#ifndef GA_BASE_ARRAY_H
#define GA_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define GA_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

#define GA_ARRAY(type)                                                                             \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Makes room for `total` items. False when memory runs out. */
#define ga_array_reserve(array, total)                                                             \
    (((array)->items != NULL && (total) <= (array)->capacity) ||                                   \
     ((array)->items =                                                                             \
          ga_array_grow((array)->items, &(array)->capacity, total, sizeof *(array)->items),        \
      (array)->items != NULL && (total) <= (array)->capacity))

/* Appends a value, which may be a compound literal. False when memory runs out. */
#define ga_array_push(array, ...)                                                                  \
    (ga_array_reserve(array, (array)->count + 1) &&                                                \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#define ga_array_sort(array, compare)                                                              \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)   \
                        : (void)0)

#define ga_array_free(array)                                                                       \
    (free((array)->items), (array)->items = NULL, (array)->count = 0, (array)->capacity = 0)

/* For the macros above: the larger block, or `items` with *capacity unchanged. */
void *ga_array_grow(void *items, size_t *capacity, size_t total, size_t item_size);

/* -1, 0 or 1, for comparison functions. */
#define GA_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
