/* Encodes a profile in a few lines. A failure fails the test. */
#ifndef GA_SUPPORT_PROFILE_BUILDER_H
#define GA_SUPPORT_PROFILE_BUILDER_H

#include "graph/profile.h"
#include "spool/writer.h"

struct ga_profile_builder {
    struct ga_pages bytes;
    struct ga_spool_writer writer;
    uint32_t texts;
    uint32_t nodes;
};

/* Of pid 4242, "shop", over two seconds. */
void ga_encode_start(struct ga_profile_builder *builder, uint64_t unix_time_ms, uint32_t kinds,
                     enum ga_alloc_method method);

/* Any numbers, such as a whole record. */
#define ga_encode(builder, ...) GA_SPOOL_PUT_ALL(&(builder)->writer, __VA_ARGS__)

/* `stack` has its frames from the outermost in, with ";" between them; NULL is a dropped one. The
 * sample is a recent one if it has `before_us`, and its own `stack` is ignored. */
void ga_encode_sample(struct ga_profile_builder *builder, const char *stack,
                      struct ga_profile_sample sample);

/* Completes `bytes`, which the caller frees. */
void ga_encode_end(struct ga_profile_builder *builder);

/* A whole profile with every kind of sample and record. */
void ga_encode_example(struct ga_profile_builder *builder);

#endif
