/* A method's entry point is nearly always a small stub that the runtime calls a fixup precode. */
#ifndef GA_CLR_PRECODE_H
#define GA_CLR_PRECODE_H

#include "base/peek.h"
#include "clr/profiler/info.h"

/* The method that the stub at this address stands for, or 0 if there is no such stub. */
ga_clr_function ga_clr_precode_function(struct ga_peek *peek, uint64_t code);

#endif
