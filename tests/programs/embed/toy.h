/* A runtime with no collector: a test lists a heap, and pretends that a collection has ended. */
#ifndef TOY_H
#define TOY_H

#include <genaware.h>

/* A new young object of 1,000 bytes. Tests name its type after what should hold it. */
void *toy_young(const char *type_name);

/* An old object that a stack holds. The result may be changed until the next call. */
struct genaware_object *toy_old(const void *address, size_t bytes, const char *c_type);

void toy_reference(const void *object, const void *slot, const void *target, const char *name);
void toy_root(uint32_t kind, const void *variable, const void *target, const char *name);

#define TOY_MEMBER(object, member, holder)                                                         \
    toy_reference(object, &(object)->member, toy_young(holder), NULL)
#define TOY_GLOBAL(variable, holder)                                                               \
    toy_root(GENAWARE_ROOT_GLOBAL, &(variable), toy_young(holder), NULL)

struct genaware_host toy_host(void);
struct genaware_collection toy_collection(void);

/* Starts with this host, and reports toy_collection(). */
struct genaware *toy_collect(const struct genaware_host *host);

#endif
