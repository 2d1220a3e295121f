/* Writes a random heap as a .nettrace or a .gcdump, in the forms that no runtime or tool at hand
 * writes too. Each function fails the test when memory runs out. */
#ifndef GA_SUPPORT_FOREIGN_FILES_H
#define GA_SUPPORT_FOREIGN_FILES_H

#include "base/pages.h"
#include "support/test.h"

#include <stdbool.h>

#define GA_MODEL_OBJECTS_MAX 64
#define GA_MODEL_REFS_MAX 3
#define GA_MODEL_TYPES 4

/* Objects are in order of address. The first third is in gen2, and the last in gen0. */
struct ga_model {
    uint32_t count;
    struct ga_model_object {
        uint32_t address;
        uint32_t size;
        uint32_t type;
        uint32_t gen;
        uint32_t ref_count;
        uint32_t refs[GA_MODEL_REFS_MAX];
        uint32_t position; /* in the file, which has them in another order */
    } objects[GA_MODEL_OBJECTS_MAX];
    uint32_t order[GA_MODEL_OBJECTS_MAX]; /* by position */
    uint32_t on_stack;
    uint32_t in_static; /* named "Rows" */
};

/* As they should read after an import. */
extern const char *const ga_model_type_names[GA_MODEL_TYPES];

struct ga_model ga_model_random(struct ga_random *random, uint32_t count);

#define GA_FORM_ITEMS_IN_EVENT 4

struct ga_trace_form {
    unsigned version; /* 4, 5 or 6 */
    unsigned pointer_size;
    bool is_compressed;
    bool is_snapshot; /* of a full collection, and not by the built-in analysis */
    uint32_t first_sequence;
    uint64_t lost_nodes; /* a bit for the index of each event that is lost */
    uint64_t lost_edges;
    bool loses_end;
    bool shows_losses_late; /* only in the sequence point, as the runtime may */
};

void ga_model_write_trace(const struct ga_model *model, struct ga_trace_form form,
                          struct ga_pages *bytes);

struct ga_gcdump_form {
    unsigned version; /* 4 to 10 */
    bool defers_types;
    float multiplier;
    const char *log;
};

/* After the model's objects, the file has four nodes for the roots. */
void ga_model_write_gcdump(const struct ga_model *model, struct ga_gcdump_form form,
                           struct ga_pages *bytes);

/* A little-endian number; zeros past its eight bytes. */
void ga_model_put(struct ga_pages *bytes, uint64_t value, unsigned size);

#endif
