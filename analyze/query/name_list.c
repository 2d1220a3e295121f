#include "query/name_list.h"

#include <jansson.h>

char *ga_name_list_encode(const ga_name_list *list) {
    json_t *array = json_array();
    bool ok = array != NULL;
    for (size_t i = 0; ok && i < list->count; i++)
        ok = json_array_append_new(array, json_string_nocheck(list->items[i])) == 0;
    char *text = ok ? json_dumps(array, JSON_COMPACT) : NULL;
    json_decref(array);
    return text;
}

void ga_name_list_read(struct ga_rows *rows, ga_name_list *list, const char *what_is_wrong) {
    json_t *array = json_loads(ga_rows_name(rows), 0, NULL);
    bool valid = json_is_array(array);
    for (size_t i = 0; valid && i < json_array_size(array); i++) {
        const char *name = json_string_value(json_array_get(array, i));
        valid = name != NULL;
        if (valid) {
            name = ga_names_add(rows->names, name);
            ga_rows_keep(rows, name != NULL && ga_array_push(list, name));
        }
    }
    if (!valid)
        ga_rows_reject(rows, what_is_wrong);
    json_decref(array);
}
