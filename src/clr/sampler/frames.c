#include "clr/sampler/frames.h"

#include "base/text.h"

#include <stdio.h>

static ga_hresult add_frame(ga_clr_function function, uint64_t address, uint64_t frame_info,
                            uint32_t context_size, const uint64_t *context, void *argument) {
    (void)frame_info;
    (void)context_size;
    (void)context;
    struct ga_sample *sample = argument;
    if (function == 0)
        return GA_S_OK;
    if (sample->depth < GA_SAMPLE_ADDRESSES)
        sample->addresses[sample->depth] = address;
    bool is_last = sample->depth == GA_PROFILE_DEPTH_MAX - 1;
    sample->frames[sample->depth++] = is_last ? GA_CLR_FRAME_DEEPER : function;
    return is_last ? GA_E_FAIL : GA_S_OK;
}

void ga_clr_frames_take(struct ga_com *info, ga_clr_thread thread, struct ga_sample *sample) {
    sample->depth = 0;
    ga_clr_info_walk_stack(info, thread, add_frame, false, sample);
    if (sample->depth == 0)
        sample->frames[sample->depth++] = GA_CLR_FRAME_NATIVE;
}

bool ga_clr_frames_is_framework(struct ga_com *info, ga_clr_module module) {
    char path[GA_CLR_MODULE_PATH_SIZE];
    ga_clr_info_reflection.module_path(info, module, path);
    const char *name = basename(path);
    return ga_starts_with(name, "System.") || ga_starts_with(name, "Microsoft.");
}

static bool write_name(struct ga_clr_metadata *metadata, ga_clr_module module, ga_clr_token type,
                       ga_clr_token method, char *text) {
    const char *method_name = method ? ga_clr_metadata_method(metadata, module, method, &type) : "";
    const char *type_name = method_name ? ga_clr_metadata_type(metadata, module, type) : NULL;
    if (type_name == NULL)
        return false;
    snprintf(text, GA_STACK_TEXT_MAX,
             "%.300s" GA_PROFILE_SEPARATOR "%.50s" GA_PROFILE_SEPARATOR
             "%.120s" GA_PROFILE_SEPARATOR "%.30s",
             type_name, ga_clr_metadata_generic_parameters(metadata, module, type), method_name,
             method ? ga_clr_metadata_generic_parameters(metadata, module, method) : "");
    return true;
}

static bool write_type(struct ga_clr_metadata *metadata, ga_clr_class class, char *text) {
    struct ga_clr_class_info info;
    return metadata->ask->class(metadata->info, class, &info) &&
           write_name(metadata, info.module, info.token, 0, text);
}

static bool write_method(struct ga_clr_metadata *metadata, ga_clr_function function, char *text) {
    ga_clr_class class;
    ga_clr_module module;
    ga_clr_token token;
    return metadata->ask->function(metadata->info, function, &class, &module, &token) &&
           write_name(metadata, module, 0, token, text);
}

void ga_clr_frames_name(struct ga_clr_metadata *metadata, uint64_t id, bool is_type,
                        char text[GA_STACK_TEXT_MAX]) {
    static const char *const pseudo_frames[] = {
        [GA_CLR_FRAME_NATIVE] = "(native code)",
        [GA_CLR_FRAME_DEEPER] = "(deeper frames)",
        [GA_CLR_FRAME_COLLECTOR] = "(garbage collector)",
        [GA_CLR_FRAME_PAUSED] = "(paused for garbage collection)",
        [GA_CLR_FRAME_UNSEEN] = "(between samples)",
    };
    const char *name = "(unknown)";
    if (id < GA_COUNT_OF(pseudo_frames))
        name = pseudo_frames[id];
    else if (!is_type && metadata->ask->is_dynamic(metadata->info, id))
        name = "(dynamic method)";
    else if (is_type ? write_type(metadata, id, text) : write_method(metadata, id, text))
        return;
    snprintf(text, GA_STACK_TEXT_MAX, "%s", name);
}
