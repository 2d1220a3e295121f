/* Whose code a type, a method or a field is. It goes by assembly, and by namespace where no
 * assembly is known. */
#ifndef GA_RULES_ORIGIN_H
#define GA_RULES_ORIGIN_H

#include "graph/heap.h"

/* Fills the heap's `origins` from its types and its `mine`, and marks the frames of its profile.
 * Call it again after a change to any of those. False when memory runs out. */
bool ga_origin_decide(struct ga_heap *heap);

enum ga_origin ga_origin_of_type(const struct ga_heap *heap, ga_type_id id);

/* Of a type, a method, a field or a static, by its full name. `origins` is a heap's, or is made
 * with ga_origin_learn. A class that it does not have goes by the others of its namespace. */
enum ga_origin ga_origin_of_name(const struct ga_map *origins, const char *name);

/* Adds a type to a table of origins. False when memory runs out. */
bool ga_origin_learn(struct ga_map *origins, const char *type, enum ga_origin origin);

/* False for NULL, and for a name with no class, such as "(dynamic method)". */
bool ga_origin_is_users_method(const struct ga_map *origins, const char *method);

/* As stored: "framework", "library" or "yours". */
const char *ga_origin_name(enum ga_origin origin);

#endif
