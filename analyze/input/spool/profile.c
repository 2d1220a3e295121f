#include "input/spool/profile.h"

#include "base/unicode.h"
#include "input/common/csharp.h"
#include "input/common/encoding.h"

#define NUMBER_LIMIT ((uint64_t)1 << 24)
#define UNNAMED "(unnamed)"

struct node {
    uint32_t caller; /* this and the text are the file's numbers */
    uint32_t text;
    ga_stack_id frame; /* GA_NONE until it is linked */
    size_t offset;
};

/* Texts and nodes may follow their uses, so the records are read twice: first for those two. */
struct parser {
    struct ga_reader reader;
    struct ga_profile *profile;
    bool is_linked;
    GA_ARRAY(const char *) texts;
    GA_ARRAY(struct node) nodes;
    struct ga_map text_index; /* by the file's number */
    struct ga_map node_index;
    struct ga_text name;
    bool out_of_memory;
};

static bool is_well(const struct parser *parser) {
    return parser->reader.problem == NULL && !parser->out_of_memory;
}

static uint64_t read_below(struct parser *parser, uint64_t limit) {
    return ga_reader_varint_below(&parser->reader, limit, "a value is out of range");
}

static uint64_t read_figure(struct parser *parser) {
    return read_below(parser, INT64_MAX);
}

/* GA_NONE for none. */
static uint32_t read_optional(struct parser *parser) {
    return (uint32_t)read_below(parser, NUMBER_LIMIT + 1) - 1;
}

static const char *keep(struct parser *parser, const char *text) {
    const char *pooled = ga_names_add(&parser->profile->names, text);
    parser->out_of_memory |= pooled == NULL;
    return pooled ? pooled : "";
}

static const char *read_text(struct parser *parser) {
    size_t length;
    const char *bytes = ga_encoding_read_text(&parser->reader, &length);
    if (parser->is_linked)
        return NULL;
    char text[3 * GA_SPOOL_TEXT_MAX + 1];
    ga_unicode_repair(bytes, length, text);
    char *parts[5] = {text};
    size_t count = 1;
    while (count < GA_COUNT_OF(parts) &&
           (parts[count] = strchr(parts[count - 1], GA_PROFILE_SEPARATOR[0])) != NULL)
        parts[count++]++;
    if (count != 4)
        return keep(parser, text);
    for (size_t i = 1; i < count; i++)
        parts[i][-1] = '\0';
    ga_text_truncate(&parser->name, 0);
    ga_csharp_frame_name(&(struct ga_csharp_frame){parts[0], parts[1], parts[2], parts[3]},
                         &parser->name);
    parser->out_of_memory |= parser->name.failed;
    return keep(parser, ga_text_string(&parser->name));
}

static const char *find_text(struct parser *parser, uint32_t number) {
    uint32_t index = ga_map_get(&parser->text_index, number);
    return index < parser->texts.count ? parser->texts.items[index] : keep(parser, UNNAMED);
}

static const char *read_text_number(struct parser *parser) {
    uint32_t number = read_optional(parser);
    const char *text = number != GA_NONE && parser->is_linked ? find_text(parser, number) : "";
    return *text ? text : NULL;
}

static void define(struct parser *parser, struct ga_map *index, uint64_t number, size_t position) {
    if (ga_map_get(index, number) != GA_NONE)
        ga_reader_fail(&parser->reader, "a text or a frame is defined twice");
    parser->out_of_memory |= !ga_map_put(index, number, (uint32_t)position);
}

static void parse_header(struct parser *parser) {
    if (ga_reader_varint(&parser->reader) != GA_PROFILE_HEADER)
        ga_reader_fail(&parser->reader, "it does not start with a header");
    struct ga_profile header = {.pid = read_figure(parser)};
    header.unix_time_ms = read_figure(parser);
    header.duration_us = read_figure(parser);
    header.kinds = (uint32_t)read_below(parser, 1U << GA_SAMPLE_KIND_COUNT);
    header.alloc_method = read_below(parser, GA_ALLOC_TICKS + 1);
    header.runtime = read_text(parser);
    header.command = read_text(parser);
    if (ga_profile_has(&header, GA_SAMPLE_ALLOC))
        header.kinds |= 1U << GA_SAMPLE_LIVE;
    ga_profile_add_source(parser->profile, &header);
}

static void parse_text(struct parser *parser) {
    uint64_t number = read_below(parser, NUMBER_LIMIT);
    const char *text = read_text(parser);
    if (parser->is_linked)
        return;
    define(parser, &parser->text_index, number, parser->texts.count);
    parser->out_of_memory |= !ga_array_push(&parser->texts, text);
}

static void parse_node(struct parser *parser) {
    struct node node = {.frame = GA_NONE, .offset = parser->reader.position};
    uint64_t number = read_below(parser, NUMBER_LIMIT);
    node.caller = read_optional(parser);
    node.text = (uint32_t)read_below(parser, NUMBER_LIMIT);
    if (parser->is_linked)
        return;
    define(parser, &parser->node_index, number, parser->nodes.count);
    parser->out_of_memory |= !ga_array_push(&parser->nodes, node);
}

/* NULL, with the problem noted, if there is none. */
static struct node *find_node(struct parser *parser, uint32_t number) {
    uint32_t index = ga_map_get(&parser->node_index, number);
    if (index < parser->nodes.count)
        return &parser->nodes.items[index];
    ga_reader_fail(&parser->reader, "a stack has a frame that is never defined");
    return NULL;
}

static void link_node(struct parser *parser, struct node *node) {
    static const char too_deep[] = "a stack is a cycle, or is past the limit of 256 frames";
    struct node *unlinked[GA_STACK_DEPTH_LIMIT];
    size_t count = 0;
    parser->reader.position = node->offset;
    while (node != NULL && node->frame == GA_NONE && count < GA_COUNT_OF(unlinked)) {
        unlinked[count++] = node;
        node = node->caller == GA_NONE ? NULL : find_node(parser, node->caller);
    }
    ga_stack_id caller = node ? node->frame : GA_NONE;
    if (node != NULL && (caller == GA_NONE || parser->profile->frames.items[caller].depth + count >
                                                  GA_STACK_DEPTH_LIMIT))
        ga_reader_fail(&parser->reader, too_deep);
    while (count > 0 && is_well(parser)) {
        node = unlinked[--count];
        caller = ga_profile_add_frame(parser->profile, caller, find_text(parser, node->text));
        node->frame = caller;
        parser->out_of_memory |= caller == GA_NONE;
    }
}

/* From .NET 9 on, managed code dispatches an exception, on top of the method that threw it. */
static ga_stack_id without_dispatch(const struct ga_profile *profile, ga_stack_id stack) {
    const struct ga_frame *frames = profile->frames.items;
    while (frames[stack].caller != GA_NONE &&
           ga_starts_with(frames[stack].name, "System.Runtime.EH."))
        stack = frames[stack].caller;
    return stack;
}

static void parse_sample(struct parser *parser, ga_sample_list *list, uint64_t before_us) {
    struct ga_profile_sample sample = {.stack = GA_NONE, .before_us = before_us, .object = GA_NONE};
    sample.kind = read_below(parser, GA_SAMPLE_KIND_COUNT);
    uint32_t number = read_optional(parser);
    const struct node *node =
        number != GA_NONE && parser->is_linked ? find_node(parser, number) : NULL;
    if (node != NULL)
        sample.stack = sample.kind == GA_SAMPLE_EXCEPTIONS
                           ? without_dispatch(parser->profile, node->frame)
                           : node->frame;
    sample.thread = read_text_number(parser);
    sample.label = read_text_number(parser);
    sample.detail = read_text_number(parser);
    sample.note = read_text_number(parser);
    sample.value = read_figure(parser);
    sample.count = read_figure(parser);
    sample.samples = read_figure(parser);
    sample.age = read_figure(parser);
    sample.tracking_id = ga_reader_varint(&parser->reader);
    if (parser->is_linked)
        parser->out_of_memory |= !ga_array_push(list, sample);
}

static void add_figure(struct parser *parser, uint64_t *total) {
    uint64_t figure = read_figure(parser);
    if (parser->is_linked)
        *total = ga_profile_sum(*total, figure);
}

static void parse_losses(struct parser *parser) {
    struct ga_sample_losses *losses =
        &parser->profile->losses[read_below(parser, GA_SAMPLE_KIND_COUNT)];
    add_figure(parser, &losses->lost);
    add_figure(parser, &losses->trimmed);
}

static void parse_suspensions(struct parser *parser) {
    add_figure(parser, &parser->profile->suspensions);
    add_figure(parser, &parser->profile->suspended_us);
    uint64_t longest = read_figure(parser);
    if (longest > parser->profile->longest_suspension_us)
        parser->profile->longest_suspension_us = longest;
}

static void parse_records(struct parser *parser) {
    while (is_well(parser)) {
        switch (ga_reader_varint(&parser->reader)) {
        case GA_PROFILE_END:
            if (ga_reader_left(&parser->reader) > 0)
                ga_reader_fail(&parser->reader, "there is data after its end");
            return;
        case GA_PROFILE_TEXT:
            parse_text(parser);
            break;
        case GA_PROFILE_NODE:
            parse_node(parser);
            break;
        case GA_PROFILE_SAMPLES:
            parse_sample(parser, &parser->profile->samples, 0);
            break;
        case GA_PROFILE_RECENT:
            parse_sample(parser, &parser->profile->recent, read_figure(parser));
            break;
        case GA_PROFILE_LOSSES:
            parse_losses(parser);
            break;
        case GA_PROFILE_SUSPENSIONS:
            parse_suspensions(parser);
            break;
        default:
            ga_reader_fail(&parser->reader, "a record is of an unknown kind");
        }
    }
}

static void parse_all(struct parser *parser) {
    parse_header(parser);
    size_t start = parser->reader.position;
    parse_records(parser);
    for (size_t i = 0; i < parser->nodes.count && is_well(parser); i++)
        link_node(parser, &parser->nodes.items[i]);
    if (is_well(parser)) {
        parser->is_linked = true;
        parser->reader.position = start;
        parse_records(parser);
    }
    ga_array_free(&parser->texts);
    ga_array_free(&parser->nodes);
    ga_map_free(&parser->text_index);
    ga_map_free(&parser->node_index);
    ga_text_free(&parser->name);
}

bool ga_profile_read(const struct ga_input_file *file, struct ga_profile *profile,
                     struct ga_error *error) {
    if (file->length == 0 || !ga_encoding_has_magic(file, GA_PROFILE_MAGIC))
        return ga_fail(error,
                       "%s is not a genaware profile: `genaware run --sample KINDS` writes "
                       "genaware.PID.profile",
                       file->path);
    struct parser parser = {.profile = profile};
    if (!ga_encoding_begin(file, GA_PROFILE_MAGIC, GA_PROFILE_VERSION, &parser.reader, error))
        return false;
    parse_all(&parser);
    if (parser.out_of_memory)
        return ga_fail_memory(error);
    return ga_encoding_check(file, &parser.reader, "profile", error);
}
