#include "store/schema.h"

#include <stddef.h>

const char *const ga_dump_schema[] = {
    /* The row of an ordinary old object ends before finding_id, which saves 7 bytes of about 38:
     * SQLite reads the defaults for columns that are left off. */
    "CREATE TABLE objects(id INTEGER PRIMARY KEY, address INTEGER, type_id INTEGER, size INTEGER,"
    " parent_id INTEGER, dominator_id INTEGER, retained INTEGER, group_id INTEGER,"
    " finding_id INTEGER, gen INTEGER DEFAULT 2, gen_before INTEGER DEFAULT 2,"
    " space INTEGER DEFAULT 0, live INTEGER DEFAULT 1)",
    "CREATE INDEX objects_by_type ON objects(type_id)",
    "CREATE TABLE refs(src_id INTEGER, slot INTEGER, dst_id INTEGER, field_id INTEGER,"
    " PRIMARY KEY(src_id, slot)) WITHOUT ROWID",
    "CREATE INDEX refs_by_dst ON refs(dst_id)",

    "CREATE TABLE types(id INTEGER PRIMARY KEY, name TEXT, base_id INTEGER, method TEXT,"
    " assembly TEXT, origin TEXT)",
    "CREATE TABLE fields(id INTEGER PRIMARY KEY, type_id INTEGER, name TEXT, static INTEGER)",
    "CREATE TABLE roots(id INTEGER PRIMARY KEY, kind TEXT, name TEXT, object_id INTEGER,"
    " inferred INTEGER)",
    "CREATE TABLE declarations(name TEXT, file TEXT, line INTEGER)",
    "CREATE TABLE source_lines(holder TEXT, action TEXT, method TEXT, file TEXT, line INTEGER)",
    "CREATE TABLE delegates(object_id INTEGER PRIMARY KEY, method_id INTEGER)",
    "CREATE TABLE methods(id INTEGER PRIMARY KEY, name TEXT)",
    "CREATE TABLE collections(number INTEGER PRIMARY KEY, time_ms REAL, gen INTEGER, reason TEXT,"
    " background INTEGER, pause_us INTEGER, promoted_bytes INTEGER, kept_bytes INTEGER,"
    " heap_bytes INTEGER, gen0_bytes INTEGER, gen1_bytes INTEGER, gen2_bytes INTEGER,"
    " large_bytes INTEGER, pinned_bytes INTEGER, rss_bytes INTEGER, assemblies INTEGER,"
    " trigger_kind TEXT, gc_cpu_us INTEGER)",
    "CREATE TABLE capture(pid INTEGER, runtime TEXT, collection INTEGER, gen INTEGER,"
    " objects INTEGER, bytes INTEGER, promoted_bytes INTEGER, pause_ms REAL, capture_ms REAL,"
    " live_bytes INTEGER, refs INTEGER, gc_mode TEXT, command TEXT, time TEXT,"
    " trigger_kind TEXT, trigger_text TEXT)",
    "CREATE TABLE warnings(text TEXT, kind TEXT)",
    "CREATE TABLE accounts(kind TEXT, item TEXT, name TEXT, count INTEGER, value INTEGER)",

    "CREATE TABLE findings(id INTEGER PRIMARY KEY, kind TEXT, fingerprint TEXT, holders TEXT,"
    " objects INTEGER, bytes INTEGER, edges INTEGER, pattern TEXT, advice TEXT, holder_kind TEXT)",
    "CREATE TABLE finding_types(finding_id INTEGER, type TEXT, objects INTEGER, bytes INTEGER)",
    "CREATE TABLE finding_methods(finding_id INTEGER, method TEXT, count INTEGER)",
    "CREATE TABLE retention_chains(finding_id INTEGER, step INTEGER, type TEXT, field TEXT,"
    " gen_before INTEGER, gen INTEGER, repeat INTEGER, folded_field TEXT, method TEXT,"
    " root INTEGER, crosses INTEGER, holder INTEGER, internal INTEGER)",

    "CREATE TABLE retainers(id INTEGER PRIMARY KEY, kind TEXT, fingerprint TEXT, holders TEXT,"
    " objects INTEGER, bytes INTEGER, edges INTEGER, pattern TEXT, advice TEXT, holder_kind TEXT)",
    "CREATE TABLE retainer_types(retainer_id INTEGER, type TEXT, objects INTEGER, bytes INTEGER)",
    "CREATE TABLE retainer_methods(retainer_id INTEGER, method TEXT, count INTEGER)",
    "CREATE TABLE retainer_chains(retainer_id INTEGER, step INTEGER, type TEXT, field TEXT,"
    " gen_before INTEGER, gen INTEGER, repeat INTEGER, folded_field TEXT, method TEXT,"
    " root INTEGER, crosses INTEGER, holder INTEGER, internal INTEGER)",
    "CREATE TABLE scanned_arrays(holder TEXT, type TEXT, arrays INTEGER, slots INTEGER,"
    " young_refs INTEGER)",

    "CREATE TABLE allocated_at(finding_id INTEGER, retainer_id INTEGER, method TEXT, frames TEXT,"
    " share REAL, bytes INTEGER, samples INTEGER, older_samples INTEGER, file TEXT,"
    " line INTEGER, inlined TEXT)",

    "CREATE TABLE profile(unix_time_ms INTEGER, duration_ms REAL, alloc_method TEXT,"
    " suspensions INTEGER, suspended_us INTEGER, longest_suspension_us INTEGER)",
    "CREATE TABLE sample_kinds(kind TEXT, unit TEXT, lost INTEGER, trimmed INTEGER)",
    "CREATE TABLE frames(id INTEGER PRIMARY KEY, caller_id INTEGER, name TEXT)",
    "CREATE TABLE samples(kind TEXT, frame_id INTEGER, method TEXT, thread TEXT, label TEXT,"
    " detail TEXT, note TEXT, value INTEGER, count INTEGER, samples INTEGER, age INTEGER,"
    " object_id INTEGER)",
    "CREATE TABLE recent_samples(kind TEXT, frame_id INTEGER, method TEXT, thread TEXT, label TEXT,"
    " detail TEXT, note TEXT, value INTEGER, count INTEGER, samples INTEGER, before_ms REAL)",

    "CREATE TABLE chain_groups(id INTEGER PRIMARY KEY, parent_id INTEGER, type_id INTEGER,"
    " root TEXT, field TEXT, folded_field TEXT, holder TEXT, internal INTEGER,"
    " repeat_field TEXT, repeat INTEGER, objects INTEGER, bytes INTEGER, example_id INTEGER,"
    " method TEXT, headline TEXT, pattern TEXT, advice TEXT, flags INTEGER, owners INTEGER,"
    " spare_bytes INTEGER, promoted_bytes INTEGER)",
    "CREATE TABLE dominator_groups(id INTEGER PRIMARY KEY, parent_id INTEGER, type_id INTEGER,"
    " objects INTEGER, bytes INTEGER, retained INTEGER, largest_id INTEGER, holder TEXT)",

    "CREATE TABLE largest_objects(group_id INTEGER, object_id INTEGER, retained INTEGER)",
    "CREATE TABLE entry_counts(object_id INTEGER PRIMARY KEY, entries INTEGER)",

    "CREATE TABLE value_summary(strings INTEGER, primitives INTEGER, cut_strings INTEGER,"
    " cut_objects INTEGER, left_out_objects INTEGER)",
    "CREATE TABLE strings(object_id INTEGER PRIMARY KEY, text TEXT, length INTEGER)",
    "CREATE TABLE primitives(object_id INTEGER, position INTEGER, field_id INTEGER, value,"
    " element INTEGER, slot INTEGER, PRIMARY KEY(object_id, position)) WITHOUT ROWID",
    "CREATE TABLE duplicate_strings(holder TEXT, object_id INTEGER, copies INTEGER, bytes INTEGER)",

    /* Only a summary keeps this one. */
    "CREATE TABLE summary_examples(id INTEGER PRIMARY KEY, address INTEGER)",

    /* References from an older to a younger generation, as before the collection. */
    "CREATE TABLE cross_gen_edges(src_id INTEGER, dst_id INTEGER, field_id INTEGER)",
    "CREATE VIEW cross_gen_refs AS SELECT e.src_id AS src_id, st.name AS src_type,"
    " s.gen_before AS src_gen, f.name AS field, e.dst_id AS dst_id, dt.name AS dst_type,"
    " d.gen_before AS dst_gen, d.finding_id AS finding_id FROM cross_gen_edges e"
    " JOIN objects s ON s.id = e.src_id JOIN objects d ON d.id = e.dst_id"
    " JOIN types st ON st.id = s.type_id JOIN types dt ON dt.id = d.type_id"
    " LEFT JOIN fields f ON f.id = e.field_id",
    /* The same, summed. `objects` and `bytes` are of the distinct targets. */
    "CREATE TABLE cross_gen_fields(src_type TEXT, owner TEXT, field TEXT, dst_type TEXT,"
    " src_gen INTEGER, dst_gen INTEGER, refs INTEGER, objects INTEGER, bytes INTEGER)",

    /* `retained` counts no byte twice within a type: an object that another object of the same
     * type dominates adds nothing. */
    "CREATE TABLE type_stats(type TEXT, gen INTEGER, space INTEGER, objects INTEGER,"
    " bytes INTEGER, retained INTEGER, live_objects INTEGER, live_bytes INTEGER, type_id INTEGER)",
    NULL,
};

void ga_schema_create(struct ga_inserter *inserter) {
    char marks[96];
    sqlite3_snprintf(sizeof marks, marks, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                     GA_DUMP_APPLICATION_ID, GA_DUMP_VERSION);
    ga_inserter_execute(inserter, marks);
    for (const char *const *statement = ga_dump_schema; *statement != NULL; statement++)
        ga_inserter_execute(inserter, *statement);
}
