/* The process's sampler as the hook sees it: it belongs to the session that asked for it, and comes
 * and goes with that, while callbacks may arrive at any time. The captures of every session get its
 * samples. */
#ifndef GA_CLR_SAMPLER_SAMPLING_H
#define GA_CLR_SAMPLER_SAMPLING_H

#include "clr/profiler/hook.h"
#include "clr/sampler/sampler.h"

/* NULL if there is none. Otherwise it stays valid until ga_clr_sampling_leave. */
struct ga_clr_sampler *ga_clr_sampling_enter(void);
void ga_clr_sampling_leave(void);

/* Runs the statement that follows with the sampler, if there is one. It must not jump out. */
#define GA_CLR_WITH_SAMPLER(sampler)                                                               \
    for (struct ga_clr_sampler * (sampler) = ga_clr_sampling_enter(); (sampler) != NULL;           \
         ga_clr_sampling_leave(), (sampler) = NULL)

/* For a session that is running. A failure is reported, and leaves the session without samples. */
void ga_clr_sampling_start(struct ga_clr_session *session, const struct ga_settings *settings);

/* After the session's captures have ended, and while its watch still exists. */
void ga_clr_sampling_stop(struct ga_clr_session *session);

/* Writes the last profile, within a bounded time. */
void ga_clr_sampling_exit(void);

/* For the application, through samples/GenAware.cs. Both are for the calling thread, and do nothing
 * while nothing is sampled. The label is UTF-8, and may be NULL. */
__attribute__((visibility("default"))) void genaware_select_thread(const char *label);
__attribute__((visibility("default"))) void genaware_unselect_thread(void);

#endif
