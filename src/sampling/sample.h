/* One sample as it is taken: frames are the runtime's ids, and nothing has been looked up. */
#ifndef GA_SAMPLING_SAMPLE_H
#define GA_SAMPLING_SAMPLE_H

#include "spool/profile.h"

#include <stddef.h>
#include <stdint.h>

#define GA_THREAD_NAME_SIZE 64
#define GA_LABEL_SIZE 128

#define GA_SAMPLE_ADDRESSES 24

/* Where in the application's code an object was made. All zero if that is not known. */
struct ga_code_place {
    uint64_t build; /* stands for the file of code */
    uint32_t method;
    uint32_t offset : 31;
    uint32_t is_innermost : 1; /* the method had called nothing that has a frame */
};

struct ga_sample {
    enum ga_sample_kind kind;
    uint32_t depth;
    uint64_t time_us;
    double value;
    double count;
    uint64_t type; /* the runtime's id of the detail; else 0, and it is in `note_or_detail` */

    /* Of an allocation whose object is followed. */
    uint64_t handle;
    uint64_t collections; /* that had finished */
    double live_scale;    /* one over its chance of being followed */

    char thread[GA_THREAD_NAME_SIZE];
    char label[GA_LABEL_SIZE];
    char note_or_detail[128];
    uint64_t addresses[GA_SAMPLE_ADDRESSES]; /* in the code of the first frames */
    uint64_t frames[GA_PROFILE_DEPTH_MAX];   /* innermost first */
};

/* Without the frames that it does not have. */
static inline size_t ga_sample_size(const struct ga_sample *sample) {
    return offsetof(struct ga_sample, frames) + sample->depth * sizeof *sample->frames;
}

#endif
