/* Reads single objects, with their references and values. */
#ifndef GA_QUERY_OBJECTS_OBJECT_H
#define GA_QUERY_OBJECTS_OBJECT_H

#include "analysis/examples.h"
#include "query/rows.h"

struct ga_object_row {
    uint64_t id; /* 0 for none */
    const char *type;
    const char *method; /* of a delegate, or NULL */
    uint64_t address;
    uint64_t size;
    uint64_t retained;  /* 0 for garbage */
    uint64_t dominator; /* this and the next two may be GA_UNKNOWN */
    uint64_t parent;
    uint64_t entries;
    uint64_t alike; /* the objects of its group */
    bool is_internal;
    bool is_array;
    struct ga_shown_value value; /* of a string or a box */
};

/* A reference, or a primitive. */
struct ga_slot {
    const char *field; /* NULL where the dump has none, and for an element that is a primitive */
    uint64_t field_id;
    uint64_t source;
    uint64_t target;  /* 0 for a primitive */
    uint64_t element; /* of a primitive in an array, with the references before that element */
    uint64_t references_before;
    struct ga_shown_value value;
};

typedef GA_ARRAY(struct ga_slot) ga_slot_list;

/* After a failure everything reads as empty, and ga_object_reader_close tells of it. */
struct ga_object_reader {
    struct ga_rows objects;
    struct ga_rows references;
    struct ga_rows last_reference;
    struct ga_rows primitives;
};

void ga_object_reader_open(struct ga_object_reader *reader, const struct ga_dump *dump,
                           struct ga_names *names);
bool ga_object_reader_close(struct ga_object_reader *reader, struct ga_error *error);

/* Fails the reader for lack of memory unless `allocated`, which it returns. */
static inline bool ga_object_keep(struct ga_object_reader *reader, bool allocated) {
    return ga_rows_keep(&reader->objects, allocated);
}

struct ga_object_row ga_object_read(struct ga_object_reader *reader, uint64_t id);

/* Each appends to a list. The first reads at most `most`, and gives how many the object has. */
uint64_t ga_object_read_references(struct ga_object_reader *reader, uint64_t id, size_t most,
                                   ga_slot_list *list);
void ga_object_read_primitives(struct ga_object_reader *reader, uint64_t id, ga_slot_list *list);

/* The id of the object that contains an address, or 0. */
bool ga_object_find(const struct ga_dump *dump, uint64_t address, uint64_t *id,
                    struct ga_error *error);

#endif
