#include "graph/narrow.h"

#include "graph/column.h"

#include <stdlib.h>
#include <string.h>

bool ga_ids_new(struct ga_ids *ids, size_t count, size_t expected) {
    *ids = (struct ga_ids){ga_column_new(count, sizeof(uint32_t)), count, expected > UINT16_MAX};
    return ids->items != NULL;
}

bool ga_sizes_new(struct ga_sizes *sizes, size_t count) {
    sizes->small = ga_column_new(count, sizeof *sizes->small);
    sizes->large = ga_column_new_sparse(count, sizeof *sizes->large);
    return sizes->small != NULL && sizes->large != NULL;
}

void ga_ids_free(struct ga_ids *ids) {
    free(ids->items);
    *ids = (struct ga_ids){0};
}

void ga_sizes_free(struct ga_sizes *sizes) {
    free(sizes->small);
    free(sizes->large);
    *sizes = (struct ga_sizes){0};
}

/* From the last item down, so that none is overwritten before it is read. */
void ga_ids_widen(struct ga_ids *ids) {
    for (size_t i = ids->count; i-- > 0;) {
        uint16_t item;
        memcpy(&item, (uint16_t *)ids->items + i, sizeof item);
        ((uint32_t *)ids->items)[i] = item;
    }
    ids->is_wide = true;
}
