/* Finds the instructions that add to some fields and remove from them, in all the methods of some
 * assemblies. docs/lines.md says what it sees and what it misses. */
#ifndef GA_INPUT_ASSEMBLY_SCAN_H
#define GA_INPUT_ASSEMBLY_SCAN_H

#include "graph/lines.h"
#include "input/assembly/image.h"
#include "input/assembly/members.h"

/* The surest first. */
enum ga_site_rank {
    GA_SITE_DIRECT,   /* a call on the field's object, a subscription, or a store into its array */
    GA_SITE_INDIRECT, /* the same for a collection in it, or by way of another method */
    GA_SITE_STORE,    /* the field is given another object */
    GA_SITE_INITIAL,  /* the same in a constructor or a setter */
};

struct ga_site {
    uint32_t field;
    enum ga_line_action action;
    enum ga_site_rank rank;
    uint32_t assembly;
    ga_token method;
    uint32_t offset;
};

typedef GA_ARRAY(struct ga_site) ga_site_list;

struct ga_scanned_assembly {
    const struct ga_image *image;
    struct ga_members members;
};

/* `fields` gives a number to the key of each field that is tracked. The sites are in no order.
 * False when memory runs out. */
bool ga_scan_run(struct ga_scanned_assembly *assemblies, size_t count, const struct ga_map *fields,
                 ga_site_list *sites);

#endif
