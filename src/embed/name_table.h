/* Numbers the names and addresses that a host gives during a walk, and keeps their records until
 * the spool can take them. Names are told apart by their text, so a host may build them in a
 * buffer. No malloc. Running out of memory is remembered in `failed`. */
#ifndef GA_EMBED_NAME_TABLE_H
#define GA_EMBED_NAME_TABLE_H

#include "capture/keys.h"
#include "embed/genaware.h"
#include "spool/writer.h"

struct ga_name_table {
    struct ga_keys types;
    struct ga_keys labels;
    struct ga_keys fields;
    uint64_t host_address;
    bool needs_modules; /* some name is left to debug information */
    bool failed;
    struct ga_pages records;
    struct ga_spool_writer writer;
};

/* On a zeroed name table. `host_address` is one in the host's code. */
void ga_name_table_open(struct ga_name_table *name_table, uint64_t host_address);

uint32_t ga_name_table_type(struct ga_name_table *name_table, const struct genaware_object *object);

/* These two give a label, or GA_NONE if there is nothing to name it by. */
uint32_t ga_name_table_function(struct ga_name_table *name_table,
                                const struct genaware_object *object);
uint32_t ga_name_table_root(struct ga_name_table *name_table, const void *variable,
                            const char *name);

/* The offset that stands for this name in objects of the type. */
uint64_t ga_name_table_field(struct ga_name_table *name_table, uint32_t type, const char *name);

/* False, with errno set, if the records could not be kept. */
bool ga_name_table_write(struct ga_name_table *name_table, struct ga_spool_writer *spool);

void ga_name_table_free(struct ga_name_table *name_table);

#endif
