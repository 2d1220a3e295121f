/* The frames of a sample: taking them, and later naming them. */
#ifndef GA_CLR_SAMPLER_FRAMES_H
#define GA_CLR_SAMPLER_FRAMES_H

#include "clr/profiler/info.h"
#include "dotnet/names/metadata.h"
#include "sampling/sample.h"
#include "sampling/stacks.h"

/* Frames that are no method. No method has an id this low. */
enum ga_clr_pseudo_frame {
    GA_CLR_FRAME_NATIVE = 1,
    GA_CLR_FRAME_DEEPER,
    GA_CLR_FRAME_COLLECTOR,
    GA_CLR_FRAME_PAUSED,
    GA_CLR_FRAME_UNSEEN,
};

/* Copies the ids of a thread's frames, of which there is then at least one. The thread is 0 for the
 * current one; any other needs the runtime to be suspended. */
void ga_clr_frames_take(struct ga_com *info, ga_clr_thread thread, struct ga_sample *sample);

/* By its name alone. */
bool ga_clr_frames_is_framework(struct ga_com *info, ga_clr_module module);

void ga_clr_frames_name(struct ga_clr_metadata *metadata, uint64_t id, bool is_type,
                        char text[GA_STACK_TEXT_MAX]);

#endif
