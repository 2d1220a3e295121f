/* bench/lines /PATH/ASSEMBLY...: how often a line is found for a field that holds a collection.
 * It prints each line, and then the totals. docs/lines.md has the figures. */
#include "input/assembly/application.h"
#include "input/assembly/holder_lines.h"
#include "input/assembly/members.h"

#include <stdio.h>

enum {
    FIELD_SIGNATURE = 2,
    ELEMENT_CLASS = 0x12,
    ELEMENT_INSTANTIATION = 0x15
};

typedef GA_ARRAY(struct ga_line_query) query_list;

static void require(bool has_memory) {
    if (!has_memory) {
        fputs("lines: out of memory\n", stderr);
        exit(1);
    }
}

/* Of the framework's classes that can grow. */
static bool is_collection(struct ga_members *members, ga_token field) {
    const struct ga_metadata *metadata = members->metadata;
    struct ga_reader signature =
        ga_metadata_blob(metadata, ga_metadata_cell(metadata, field, FIELD_SIGNATURE));
    uint64_t element = ga_reader_fixed(&signature, 2) >> 8;
    if (element == ELEMENT_INSTANTIATION)
        element = ga_reader_fixed(&signature, 1);
    uint32_t coded = ga_blob_unsigned(&signature);
    const char *type = ga_members_get(members, GA_TOKEN(GA_TABLE_TYPE_REF, coded / 4)).type;
    return element == ELEMENT_CLASS && coded % 4 == 1 &&
           (ga_starts_with(type, "System.Collections.Generic.") ||
            ga_starts_with(type, "System.Collections.Concurrent.")) &&
           strstr(type, ".I") == NULL && strstr(type, "Comparer") == NULL;
}

static void list_fields(const struct ga_metadata *metadata, struct ga_names *names,
                        query_list *queries) {
    struct ga_members members = {.metadata = metadata};
    for (uint32_t row = 1; row <= metadata->tables[GA_TABLE_FIELD].rows; row++) {
        if (!is_collection(&members, GA_TOKEN(GA_TABLE_FIELD, row)))
            continue;
        struct ga_text name = {0};
        ga_members_name_field(&members, GA_TOKEN(GA_TABLE_FIELD, row), &name);
        size_t known = names->strings.count;
        struct ga_line_query query = {.holder = ga_names_add(names, ga_text_string(&name))};
        require(query.holder != NULL);
        /* Not the variables that the compiler made fields of. */
        if (names->strings.count > known && strchr(query.holder, '(') == NULL)
            require(ga_array_push(queries, query));
        ga_text_free(&name);
    }
    ga_members_free(&members);
}

static void print(const struct ga_line_table *table, size_t fields) {
    size_t found[GA_LINE_ACTION_COUNT] = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct ga_source_line *row = &table->rows.items[i];
        found[row->action] +=
            i == 0 || row[-1].holder != row->holder || row[-1].action != row->action;
        printf("%s\t%s\t%s\t%s:%u\n", row->holder, ga_line_action_name(row->action),
               row->method ? row->method : "", row->file ? row->file : "", row->line);
    }
    printf("%zu fields: a line adds to %zu, and one removes from %zu\n", fields,
           found[GA_LINE_ADDS], found[GA_LINE_REMOVES]);
}

int main(int count, char **arguments) {
    struct ga_application application = {0};
    struct ga_line_table table = {0};
    query_list queries = {0};
    for (int i = 1; i < count; i++)
        require(
            ga_array_push(&application.wanted, (struct ga_assembly_search){.path = arguments[i]}));
    require(ga_application_open(&application, &table));
    for (size_t i = 0; i < application.files.count; i++)
        list_fields(&application.files.items[i].image.metadata, &application.names, &queries);
    require(ga_holder_lines_find(application.files.items, application.files.count, queries.items,
                                 queries.count, &table));
    printf("%zu of %d assemblies were read\n", application.files.count, count - 1);
    print(&table, queries.count);
    ga_array_free(&queries);
    ga_line_table_free(&table);
    ga_application_free(&application);
    return 0;
}
