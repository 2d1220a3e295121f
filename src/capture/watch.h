/* What a runtime's adapter talks to: it reports collections, and the watch records them, decides
 * which to capture or take a census of, and sees each through. Every function may be called from
 * any thread. Problems are reported on stderr, and none reaches the application. */
#ifndef GA_CAPTURE_WATCH_H
#define GA_CAPTURE_WATCH_H

#include "capture/clone/job.h"
#include "capture/settings.h"
#include "capture/trigger/pauses.h"

struct ga_watch;

/* Creates the output folder and the history file. The runtime must outlive the watch; the settings
 * and the command, a program's name, are copied. */
struct ga_watch *ga_watch_start(const struct ga_runtime *runtime,
                                const struct ga_settings *settings, const char *command,
                                struct ga_error *error);

/* After an attach: tells the journal, once collections are sure to reach the watch. */
void ga_watch_announce(struct ga_watch *watch);

/* Its folder, journal and names, which last as long as the watch. */
const struct ga_capture_setup *ga_watch_setup(const struct ga_watch *watch);

/* A reading of ga_clock_us as a collection's time_us. */
uint64_t ga_watch_time(const struct ga_watch *watch, uint64_t clock_us);

/* Whether a collection whose figures will be at most these might be captured. */
bool ga_watch_may_fire(struct ga_watch *watch, const struct ga_collection *bounds);

/* Whether to capture this collection. After a yes, call ga_watch_capture or ga_watch_decline before
 * the application resumes. */
bool ga_watch_decide(struct ga_watch *watch, const struct ga_collection *collection);

/* Clones the process, which must be stopped. When it returns, the runtime's `walk` is done with
 * this process's memory. `started_us` is when the work for the capture began, on ga_clock_us. */
void ga_watch_capture(struct ga_watch *watch, const struct ga_collection *collection,
                      uint64_t started_us);

/* Skips the capture, and says why if it has not said so before. The reason must be static. */
void ga_watch_decline(struct ga_watch *watch, const struct ga_collection *collection,
                      const char *reason);

/* Records a finished collection, captured or not. */
void ga_watch_record(struct ga_watch *watch, const struct ga_collection *collection);

/* For a runtime that can tell what that pause was spent on. */
void ga_watch_add_pause(struct ga_watch *watch, const struct ga_collection *collection,
                        const struct ga_pause_split *split);

/* Tells what was allocated since the last collection, before ga_watch_decide is asked about the
 * next. */
void ga_watch_add_allocated(struct ga_watch *watch, uint64_t bytes);

/* Tells how many assemblies are loaded now, for the history. */
void ga_watch_set_assemblies(struct ga_watch *watch, uint64_t count);

/* Before the runtime frees types: waits a bounded time for a capture that still needs them, and
 * then cancels it. */
void ga_watch_await_names(struct ga_watch *watch);

/* At exit: takes no more captures, waits up to GENAWARE_EXIT_WAIT for those under way, completes
 * the history, and says so if nothing triggered. The watch stays valid. */
void ga_watch_exit(struct ga_watch *watch);

/* Whether the trigger has fired at all, and whether it has used up GENAWARE_COUNT. */
bool ga_watch_has_fired(struct ga_watch *watch);
bool ga_watch_is_spent(struct ga_watch *watch);

/* To end a watch while the process runs on, from a thread that the application does not wait for.
 * Closing takes no more captures and waits for those under way. Free it once nothing can call it.
 */
void ga_watch_close(struct ga_watch *watch);
void ga_watch_free(struct ga_watch *watch);

#endif
