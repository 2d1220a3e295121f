/* Encodes the format of pprof: the message `Profile` of its profile.proto, in gzip. */
#ifndef GA_RENDER_PPROF_H
#define GA_RENDER_PPROF_H

#include "base/names.h"
#include "base/text.h"

/* Begin it, add the types, the comments and the samples, and finish it. Running out of memory shows
 * only in the result. */
struct ga_pprof {
    struct ga_text profile;
    struct ga_text labels; /* of the next sample */
    struct ga_names names;
    struct ga_map strings;   /* by the address in `names` */
    struct ga_map functions; /* by the address of a frame's name */
};

void ga_pprof_begin(struct ga_pprof *pprof, const char *program_or_null, uint64_t unix_time_us,
                    uint64_t duration_us);

/* One for each value of a sample. pprof shows the last unless it is told otherwise. */
void ga_pprof_add_type(struct ga_pprof *pprof, const char *type, const char *unit);

void ga_pprof_add_comment(struct ga_pprof *pprof, const char *text);

/* Each labels the next sample. */
void ga_pprof_add_label(struct ga_pprof *pprof, const char *key, const char *text_or_null);
void ga_pprof_add_number_label(struct ga_pprof *pprof, const char *key, uint64_t number,
                               const char *unit);

/* The frames are innermost first, and from one pool of names. */
void ga_pprof_add_sample(struct ga_pprof *pprof, const char *const *frames, size_t frame_count,
                         const uint64_t *values, size_t value_count);

/* Frees it. `out` gets bytes that are no text. */
void ga_pprof_finish(struct ga_pprof *pprof, struct ga_text *out);

#endif
