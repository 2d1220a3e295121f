/* Serves a request from `genaware attach` or `snapshot` (capture/request.h) on a thread of its own.
 * One of each may be at work at a time. The hook stays loaded afterwards, idle: that keeps its list
 * of classes current for the next one.
 */
#ifndef GA_CLR_ATTACH_ATTACH_SERVER_H
#define GA_CLR_ATTACH_ATTACH_SERVER_H

#include "clr/profiler/hook.h"

/* In InitializeForAttach. If the hook is not yet the process's profiler it becomes that, and the
 * work waits for ga_clr_attach_server_resume. A refusal is explained in the request's journal. */
bool ga_clr_attach_server_accept(struct ga_clr_hook *hook, struct ga_com *unknown,
                                 const void *request, size_t length);

/* In ProfilerAttachComplete. */
void ga_clr_attach_server_resume(struct ga_clr_hook *hook);

#endif
