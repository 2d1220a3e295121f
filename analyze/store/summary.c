#include "store/summary.h"

#include <sys/stat.h>

#define FIRST_LIMIT 16384

void ga_summary_replace_objects(struct ga_inserter *inserter, const struct ga_heap *heap,
                                const struct ga_groups *groups) {
    ga_inserter_execute(
        inserter, "DROP VIEW cross_gen_refs; DROP TABLE cross_gen_edges; DROP TABLE refs;"
                  " DROP TABLE objects; DROP TABLE roots; DROP TABLE delegates;"
                  " DROP TABLE methods; DROP TABLE fields;"
                  " DROP TABLE largest_objects; DROP TABLE entry_counts; DROP TABLE value_summary;"
                  " DROP TABLE strings; DROP TABLE primitives; DROP TABLE duplicate_strings");
    for (uint32_t id = 0; id < groups->tree.count; id++) {
        ga_object_id example = groups->examples.items[id].object;
        if (groups->tree.items[id].objects > 0)
            ga_insert(inserter, "summary_examples", ga_value_id(example),
                      ga_value_number(ga_heap_address(heap, example)));
    }
}

#define KEEP_FIRST(table, order)                                                                   \
    "DELETE FROM " table " WHERE rowid NOT IN (SELECT rowid FROM " table " ORDER BY " order        \
    ", rowid LIMIT ?1)"

/* The rows of one finding are in order, the largest first. */
#define KEEP_FIRST_OF_EACH(table, column, owners)                                                  \
    "DELETE FROM " table " WHERE " column " NOT IN (SELECT id FROM " owners ") OR rowid IN"        \
    " (SELECT r FROM (SELECT rowid r, row_number() OVER (PARTITION BY " column                     \
    " ORDER BY rowid) n"                                                                           \
    " FROM " table ") WHERE n > ?1 / 16)"

#define OTHER_TYPES "'(other types)'"
#define IS_LIGHT_TYPE                                                                              \
    "type_id NOT IN (SELECT type_id FROM type_stats WHERE type_id NOT NULL GROUP BY 1"             \
    " ORDER BY sum(bytes) DESC, 1 LIMIT ?1)"

/* Each leaves about ?1 rows, and none that refers to a row which is gone. */
static const char *const trims[] = {
    "DELETE FROM findings WHERE id > ?1 / 16",
    "DELETE FROM retainers WHERE id > ?1 / 16",
    "DELETE FROM retention_chains WHERE finding_id > ?1 / 16",
    "DELETE FROM retainer_chains WHERE retainer_id > ?1 / 16",
    "DELETE FROM allocated_at WHERE coalesce(finding_id, retainer_id) > ?1 / 16",
    KEEP_FIRST_OF_EACH("finding_types", "finding_id", "findings"),
    KEEP_FIRST_OF_EACH("finding_methods", "finding_id", "findings"),
    KEEP_FIRST_OF_EACH("retainer_types", "retainer_id", "retainers"),
    KEEP_FIRST_OF_EACH("retainer_methods", "retainer_id", "retainers"),

    "DELETE FROM chain_groups WHERE id NOT IN (WITH RECURSIVE kept(id) AS"
    " (SELECT * FROM (SELECT id FROM chain_groups ORDER BY bytes DESC, id LIMIT ?1) UNION"
    " SELECT parent_id FROM kept JOIN chain_groups USING(id) WHERE parent_id NOT NULL)"
    " SELECT id FROM kept)",
    "DELETE FROM summary_examples WHERE id NOT IN"
    " (SELECT example_id FROM chain_groups WHERE example_id NOT NULL)",
    "DELETE FROM dominator_groups WHERE id > ?1",

    "INSERT INTO type_stats SELECT " OTHER_TYPES ", gen, space, sum(objects), sum(bytes), 0,"
    " sum(live_objects), sum(live_bytes), NULL FROM type_stats"
    " WHERE type_id NOT NULL AND " IS_LIGHT_TYPE " GROUP BY gen, space",
    "DELETE FROM type_stats WHERE type_id NOT NULL AND " IS_LIGHT_TYPE,
    "DELETE FROM types WHERE id NOT IN (SELECT type_id FROM (SELECT type_id FROM type_stats UNION"
    " SELECT type_id FROM chain_groups UNION SELECT type_id FROM dominator_groups)"
    " WHERE type_id NOT NULL)",
    "UPDATE types SET base_id = NULL WHERE base_id NOT IN (SELECT id FROM types)",

    KEEP_FIRST("cross_gen_fields", "refs DESC"),
    KEEP_FIRST("scanned_arrays", "slots DESC"),
    KEEP_FIRST("collections", "number DESC"),
    KEEP_FIRST("accounts", "name NOT NULL, value DESC"),
    KEEP_FIRST("source_lines", "rowid"),
    KEEP_FIRST("declarations", "rowid"),
    KEEP_FIRST("warnings", "rowid"),

    /* A part of a profile would mislead, so it stays whole or goes. */
    "DELETE FROM profile WHERE (SELECT count(*) FROM frames) + (SELECT count(*) FROM samples)"
    " + (SELECT count(*) FROM recent_samples) > ?1",
    "DELETE FROM sample_kinds WHERE NOT EXISTS (SELECT 1 FROM profile)",
    "DELETE FROM frames WHERE NOT EXISTS (SELECT 1 FROM profile)",
    "DELETE FROM samples WHERE NOT EXISTS (SELECT 1 FROM profile)",
    "DELETE FROM recent_samples WHERE NOT EXISTS (SELECT 1 FROM profile)",

    "INSERT INTO warnings SELECT 'To stay small, this summary leaves out its lightest types, chains"
    " and findings, and any long list of samples.', 'note' EXCEPT SELECT * FROM warnings",
};

static bool is_too_large(const struct ga_atomic_file *file, uint64_t most_bytes) {
    struct stat status;
    return fstat(file->fd, &status) == 0 && (uint64_t)status.st_size >= most_bytes;
}

bool ga_summary_trim(const struct ga_atomic_file *file, uint64_t most_bytes,
                     struct ga_error *error) {
    struct ga_inserter inserter;
    ga_inserter_open(&inserter, file);
    /* The last round leaves no row of any list. */
    for (unsigned twice = 2 * FIRST_LIMIT; twice > 0 && is_too_large(file, most_bytes);
         twice /= 2) {
        for (size_t i = 0; i < GA_COUNT_OF(trims); i++)
            ga_inserter_execute_with(&inserter, trims[i], twice / 2);
        ga_inserter_execute(&inserter, "COMMIT; VACUUM; BEGIN");
    }
    return ga_inserter_close(&inserter, error);
}
