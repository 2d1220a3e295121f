/* The calls into the runtime: ICorProfilerInfo14, which .NET has from version 8. */
#ifndef GA_CLR_PROFILER_INFO_H
#define GA_CLR_PROFILER_INFO_H

#include "base/pages.h"
#include "dotnet/names/reflection.h"

struct ga_clr_version {
    uint16_t major;
    uint16_t minor;
    uint16_t patch;
};

/* NULL on a runtime that is too old. */
struct ga_com *ga_clr_info_open(struct ga_com *unknown);

struct ga_clr_version ga_clr_info_version(struct ga_com *info);

/* The mask is `low | high << 32`. */
ga_hresult ga_clr_info_set_mask(struct ga_com *info, uint64_t mask);

/* Events of the runtime's own provider. */
struct ga_clr_events {
    uint64_t keywords;
    uint32_t level;
};

#define GA_CLR_KEYWORD_GC 0x1
#define GA_CLR_LEVEL_CRITICAL 1
#define GA_CLR_LEVEL_INFORMATIONAL 4
#define GA_CLR_LEVEL_VERBOSE 5

ga_hresult ga_clr_info_start_events(struct ga_com *info, struct ga_clr_events events,
                                    uint64_t *session);
void ga_clr_info_stop_events(struct ga_com *info, uint64_t session);
bool ga_clr_info_is_runtime_provider(struct ga_com *info, uint64_t provider);

/* From now on, calls `notify` when any session on that provider starts, or ends, which has no id.
 * The level and the keywords are those of all sessions, with the one that ends. */
typedef void ga_clr_session_listener(const void *id, uint32_t has_sessions, uint8_t level,
                                     uint64_t keywords);
void ga_clr_info_follow_sessions(struct ga_com *info, ga_clr_session_listener *notify);

/* A blocking full collection, from a thread that the runtime does not manage. */
bool ga_clr_info_force_gc(struct ga_com *info);

/* Append each ga_clr_module, the runtime's own library first, and each ga_clr_thread. */
void ga_clr_info_modules(struct ga_com *info, struct ga_pages *modules);
void ga_clr_info_threads(struct ga_com *info, struct ga_pages *threads);

/* Of the heap's regions, which the runtime lists as it takes them. At any time; 0 on failure. */
uint64_t ga_clr_info_reserved_bytes(struct ga_com *info);

/* Append struct ga_spool_region. */
bool ga_clr_info_regions(struct ga_com *info, struct ga_pages *regions);
bool ga_clr_info_frozen_regions(struct ga_com *info, struct ga_pages *regions);

/* 0 on a thread that the runtime does not manage, such as those of the server collector. */
ga_clr_thread ga_clr_info_current_thread(struct ga_com *info);

/* Appends the struct ga_clr_frame of the current thread, innermost first, up to a limit. */
void ga_clr_info_current_frames(struct ga_com *info, struct ga_pages *frames);

/* Calls `service` for each frame, innermost first, until it fails. The thread is 0 for the current
 * one. A run of native frames has the function 0. */
typedef ga_hresult ga_clr_frame_visitor(ga_clr_function function, uint64_t address,
                                        uint64_t frame_info, uint32_t context_size,
                                        const uint64_t *context, void *argument);
void ga_clr_info_walk_stack(struct ga_com *info, ga_clr_thread thread,
                            ga_clr_frame_visitor *service, bool with_registers, void *argument);

/* Its MVID. The runtime copies a module's tables when it is first asked for them. */
bool ga_clr_info_module_build(struct ga_com *info, ga_clr_module module, uint64_t build[2]);

/* Also true if the runtime does not say. */
bool ga_clr_info_module_may_unload(struct ga_com *info, ga_clr_module module);

/* The offset in its method's IL of the statement that made a call, as nearly as the JIT recorded.
 * From a thread of the hook. */
bool ga_clr_info_il_offset(struct ga_com *info, uint64_t return_address, uint32_t *offset);

/* Stops every managed thread; false during a collection. From a thread of the hook. */
bool ga_clr_info_suspend(struct ga_com *info);
void ga_clr_info_resume(struct ga_com *info);

/* The kernel's id, or 0. */
uint32_t ga_clr_info_thread_id(struct ga_com *info, ga_clr_thread thread);

/* 0 on failure. */
uint64_t ga_clr_info_create_weak_handle(struct ga_com *info, uint64_t object);
void ga_clr_info_destroy_handle(struct ga_com *info, uint64_t handle);

#define GA_CLR_MODULE_IS_DYNAMIC 4
#define GA_CLR_MODULE_IS_COLLECTIBLE 8

/* The name of a module's assembly, and the module's flags. */
bool ga_clr_info_assembly(struct ga_com *info, ga_clr_module module,
                          char name[GA_CLR_MODULE_PATH_SIZE], uint32_t *flags);

extern const struct ga_clr_reflection ga_clr_info_reflection;

/* A method's header and IL, as the module holds it; NULL if it has none. */
const uint8_t *ga_clr_info_method_body(struct ga_com *info, ga_clr_module module,
                                       ga_clr_token method, uint32_t *size);

#endif
