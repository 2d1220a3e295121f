/* The adapter's state in a process, and its start. There is one, and it is never freed: the runtime
 * may call from other threads until the process ends. */
#ifndef GA_CLR_HOOK_H
#define GA_CLR_HOOK_H

#include "clr/collections.h"

struct ga_clr_hook {
    struct ga_com *info;
    unsigned version;
    char runtime_name[32];
    struct ga_runtime runtime;
    struct ga_clr_registry registry;
    struct ga_clr_collections collections;
    _Atomic uint64_t module_count;
    _Atomic uint64_t runtime_provider; /* of events; 0 until one has come */
};

/* False if this process is not to be watched, or cannot be, which it then has said. */
bool ga_clr_hook_start(struct ga_clr_hook *hook, struct ga_com *unknown);

#endif
