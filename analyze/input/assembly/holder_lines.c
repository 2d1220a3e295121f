#include "input/assembly/holder_lines.h"

#include "input/assembly/scan.h"
#include "input/assembly/source_text.h"

/* Several sites may be on one line, so more are looked at than are kept. */
#define MOST_SITES ((size_t)4 * GA_MOST_LINES)

struct search {
    const struct ga_assembly_file *files;
    GA_ARRAY(struct ga_scanned_assembly) assemblies; /* by file */
    struct ga_map wanted;                            /* has the hashes of the fields' names */
    struct ga_map numbers;                           /* by those, for the fields that exist */
    struct ga_map fields;                            /* the same numbers, by key */
    ga_site_list sites;
    struct ga_map first_sites; /* by field */
    struct ga_line_table *table;
    struct ga_text text;
    bool failed;
};

const char *ga_holder_lines_subject(const char *holder) {
    for (const char *arrow; (arrow = strstr(holder, " -> ")) != NULL;)
        holder = arrow + strlen(" -> ");
    return holder;
}

static void spell(struct search *search, const char *name, const char *field_or_null) {
    ga_text_truncate(&search->text, 0);
    ga_source_text_add_stem(&search->text, name);
    if (field_or_null != NULL)
        ga_text_format(&search->text, ".%s", field_or_null);
}

/* A name may go on into a struct, as "Shop.Cart._pair.First" does, so each dot may be its end. */
static size_t shorter(const struct ga_text *name, size_t length) {
    const char *dot = memrchr(ga_text_string(name), '.', length);
    return dot != NULL ? (size_t)(dot - ga_text_string(name)) : 0;
}

static uint64_t hash_of(const struct ga_text *name, size_t length) {
    return ga_names_hash(ga_text_string(name), length);
}

static void want(struct search *search, const char *name, const char *field_or_null) {
    spell(search, name, field_or_null);
    for (size_t n = search->text.bytes.count; n > 0; n = shorter(&search->text, n))
        search->failed |= !ga_map_put(&search->wanted, hash_of(&search->text, n), 0);
}

static uint32_t number_of(struct search *search, const char *name, const char *field_or_null) {
    uint32_t number = GA_NONE;
    spell(search, name, field_or_null);
    for (size_t n = search->text.bytes.count; n > 0 && number == GA_NONE;
         n = shorter(&search->text, n))
        number = ga_map_get(&search->numbers, hash_of(&search->text, n));
    return number;
}

static void track_fields(struct search *search, struct ga_members *members) {
    for (uint32_t row = 1; row <= members->metadata->tables[GA_TABLE_FIELD].rows; row++) {
        ga_token field = GA_TOKEN(GA_TABLE_FIELD, row);
        ga_text_truncate(&search->text, 0);
        ga_members_name_field(members, field, &search->text);
        uint64_t hash = hash_of(&search->text, search->text.bytes.count);
        if (ga_map_get(&search->wanted, hash) == GA_NONE)
            continue;
        uint32_t number = ga_map_number(&search->numbers, hash);
        search->failed |= number == GA_NONE ||
                          !ga_map_put(&search->fields, ga_members_get(members, field).key, number);
    }
    search->failed |= members->failed;
}

static int compare_sites(const void *left, const void *right) {
    const struct ga_site *a = left;
    const struct ga_site *b = right;
    const int orders[] = {GA_ORDER(a->field, b->field),   GA_ORDER(a->action, b->action),
                          GA_ORDER(a->rank, b->rank),     GA_ORDER(a->assembly, b->assembly),
                          GA_ORDER(a->method, b->method), GA_ORDER(a->offset, b->offset)};
    size_t i = 0;
    while (i + 1 < GA_COUNT_OF(orders) && orders[i] == 0)
        i++;
    return orders[i];
}

static void scan(struct search *search) {
    search->failed |= !ga_scan_run(search->assemblies.items, search->assemblies.count,
                                   &search->fields, &search->sites);
    ga_array_sort(&search->sites, compare_sites);
    for (size_t i = search->sites.count; i-- > 0;) {
        const struct ga_site *site = &search->sites.items[i];
        search->failed |=
            !ga_map_put(&search->first_sites, ga_map_pair(site->field, site->action), (uint32_t)i);
    }
}

/* Its texts are from the table's pool, and so each has one address. */
static struct ga_source_line locate(struct search *search, const struct ga_site *site) {
    struct ga_source_line row = ga_source_text_locate(
        &search->files[site->assembly], &search->assemblies.items[site->assembly].members,
        site->method, site->offset, &search->table->names);
    row.action = site->action;
    search->failed |= row.method == NULL;
    return row;
}

struct chosen {
    struct ga_source_line rows[GA_MOST_LINES];
    size_t count;
};

static bool is_chosen(const struct chosen *chosen, const struct ga_source_line *row) {
    for (const struct ga_source_line *at = chosen->rows; at < chosen->rows + chosen->count; at++) {
        if (at->file == row->file && at->line == row->line &&
            (row->file != NULL || at->method == row->method))
            return true;
    }
    return false;
}

/* A field's first value matters only where nothing else is added. */
static void choose(struct search *search, uint32_t field, enum ga_line_action action,
                   struct chosen *chosen) {
    size_t first = ga_map_get(&search->first_sites, ga_map_pair(field, action));
    size_t before = chosen->count;
    for (size_t i = first; i < search->sites.count && i < first + MOST_SITES; i++) {
        const struct ga_site *site = &search->sites.items[i];
        if (site->field != field || site->action != action || chosen->count == GA_MOST_LINES ||
            (site->rank == GA_SITE_INITIAL &&
             (before > 0 || search->sites.items[first].rank != GA_SITE_INITIAL)))
            break;
        struct ga_source_line row = locate(search, site);
        if (!is_chosen(chosen, &row))
            chosen->rows[chosen->count++] = row;
    }
}

static void answer(struct search *search, const struct ga_line_query *query) {
    uint32_t field = number_of(search, ga_holder_lines_subject(query->holder), NULL);
    uint32_t link = query->link ? number_of(search, query->node_type, query->link) : GA_NONE;
    size_t count = 0;
    for (enum ga_line_action action = GA_LINE_ADDS; field != GA_NONE && action <= GA_LINE_REMOVES;
         action++) {
        struct chosen chosen = {.count = 0};
        choose(search, link, action, &chosen);
        choose(search, field, action, &chosen);
        for (size_t i = 0; i < chosen.count; i++) {
            chosen.rows[i].holder = query->holder;
            search->failed |= !ga_line_table_add(search->table, chosen.rows[i]);
        }
        count += chosen.count;
    }
    struct ga_source_line only = {.holder = query->holder,
                                  .action = field == GA_NONE ? GA_LINE_NOT_SEARCHED : GA_LINE_NONE};
    search->failed |= count == 0 && !ga_line_table_add(search->table, only);
}

bool ga_holder_lines_find(const struct ga_assembly_file *files, size_t file_count,
                          const struct ga_line_query *queries, size_t query_count,
                          struct ga_line_table *table) {
    struct search search = {.files = files, .table = table};
    for (const struct ga_line_query *query = queries; query < queries + query_count; query++) {
        want(&search, ga_holder_lines_subject(query->holder), NULL);
        if (query->link != NULL)
            want(&search, query->node_type, query->link);
    }
    for (size_t i = 0; i < file_count && !search.failed; i++) {
        struct ga_scanned_assembly assembly = {.image = &files[i].image,
                                               .members.metadata = &files[i].image.metadata};
        search.failed = !ga_array_push(&search.assemblies, assembly);
        if (!search.failed)
            track_fields(&search, &search.assemblies.items[i].members);
    }
    if (search.fields.count > 0 && !search.failed)
        scan(&search);
    for (size_t i = 0; i < query_count && !search.failed; i++)
        answer(&search, &queries[i]);
    bool ok = !search.failed && !search.text.failed;
    for (size_t i = 0; i < search.assemblies.count; i++)
        ga_members_free(&search.assemblies.items[i].members);
    ga_array_free(&search.assemblies);
    ga_map_free(&search.wanted);
    ga_map_free(&search.numbers);
    ga_map_free(&search.fields);
    ga_array_free(&search.sites);
    ga_map_free(&search.first_sites);
    ga_text_free(&search.text);
    return ok;
}
