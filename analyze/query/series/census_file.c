#include "query/series/census_file.h"

#include "base/numbers.h"
#include "base/unicode.h"
#include "input/common/encoding.h"

#include <string.h>

/* So that no sum over a census overflows. */
#define FIGURE_LIMIT ((uint64_t)1 << 52)
#define MOST_WARNINGS 1000
#define MOST_ACCOUNTS 1000
#define MOST_FIGURES 100

struct decoder {
    struct ga_reader in;
    struct ga_census_list *list;
    ga_name_list texts;
    bool out_of_memory;
};

static bool is_well(const struct decoder *decoder) {
    return decoder->in.problem == NULL && !decoder->out_of_memory;
}

/* A file is nearly all small numbers and texts that are known, so those two take no call. */
static inline uint64_t read_below(struct decoder *decoder, uint64_t limit) {
    struct ga_reader *in = &decoder->in;
    if (ga_reader_left(in) > 0 && in->bytes[in->position] < ga_least(limit, 0x80))
        return in->bytes[in->position++];
    return ga_reader_varint_below(in, limit, "a value is out of range");
}

static const char *read_new_text(struct decoder *decoder) {
    size_t length;
    const char *bytes = ga_encoding_read_text(&decoder->in, &length);
    char text[3 * GA_SPOOL_TEXT_MAX + 1];
    ga_unicode_repair(bytes, length, text);
    const char *pooled = ga_names_add(&decoder->list->names, text);
    decoder->out_of_memory |= pooled == NULL || !ga_array_push(&decoder->texts, pooled);
    return pooled;
}

static inline const char *read_text(struct decoder *decoder) {
    uint64_t number = read_below(decoder, decoder->texts.count + 2);
    if (number > decoder->texts.count)
        return read_new_text(decoder);
    return number > 0 ? decoder->texts.items[number - 1] : NULL;
}

static const char *read_required_text(struct decoder *decoder) {
    const char *text = read_text(decoder);
    if (text == NULL)
        ga_reader_fail(&decoder->in, "a name is missing");
    return text;
}

/* The tree has room for it. Every member is set in place, which is faster than a copy. */
static void read_node(struct decoder *decoder, ga_chain_tree *tree) {
    struct ga_chain_node *node = &tree->items[tree->count];
    node->id = node->place = 0;
    node->start = (uint32_t)tree->count;
    node->parent = (uint32_t)read_below(decoder, tree->count + 1) - 1;
    node->flags = (uint32_t)read_below(decoder, UINT32_MAX);
    node->repeat = (uint32_t)read_below(decoder, UINT32_MAX);
    node->owners = read_below(decoder, node->parent == GA_NONE ? 1 : FIGURE_LIMIT);
    node->objects = read_below(decoder, FIGURE_LIMIT);
    node->bytes = read_below(decoder, FIGURE_LIMIT);
    node->spare_bytes = read_below(decoder, node->bytes + 1);
    node->promoted_bytes = read_below(decoder, FIGURE_LIMIT);
#pragma GCC unroll 9
    for (size_t i = 0; i < GA_NODE_TEXT_COUNT; i++)
        *ga_chain_node_text(node, i) =
            i < GA_NODE_REQUIRED_TEXTS ? read_required_text(decoder) : read_text(decoder);
    tree->count++;
}

static void read_census(struct decoder *decoder) {
    struct ga_census_list *list = decoder->list;
    struct ga_census census = {0};
    uint64_t figures[MOST_FIGURES];
    uint64_t count = read_below(decoder, MOST_FIGURES + 1);
    for (size_t i = 0; i < MOST_FIGURES; i++)
        figures[i] = i < count ? ga_reader_varint(&decoder->in) - 1 : GA_UNKNOWN;
    memcpy(&census.figures, figures, sizeof census.figures);
    if (census.figures.time_us >= FIGURE_LIMIT || census.figures.live_bytes >= FIGURE_LIMIT ||
        (list->censuses.count > 0 &&
         census.figures.time_us < list->censuses.items[list->censuses.count - 1].figures.time_us))
        ga_reader_fail(&decoder->in, "a census has an impossible time or size");
    count = read_below(decoder, GA_CENSUS_MOST_NODES + 1);
    decoder->out_of_memory |= !ga_array_reserve(&census.tree, count);
    for (uint64_t i = 0; i < count && is_well(decoder); i++)
        read_node(decoder, &census.tree);
    for (count = read_below(decoder, MOST_ACCOUNTS); count > 0 && is_well(decoder); count--) {
        struct ga_account account = ga_encoding_read_account(&decoder->in);
        account.name = read_text(decoder);
        decoder->out_of_memory |= !ga_array_push(&census.accounts, account);
    }
    if (!ga_array_push(&list->censuses, census)) {
        decoder->out_of_memory = true;
        ga_census_free(&census);
    }
}

static void read_lines(struct decoder *decoder) {
    struct ga_line_table *table = &decoder->list->lines;
    table->assemblies = ga_reader_varint(&decoder->in);
    for (uint64_t left = read_below(decoder, MOST_WARNINGS); left > 0 && is_well(decoder); left--)
        decoder->out_of_memory |= !ga_line_table_note(table, read_required_text(decoder));
    for (uint64_t left = ga_reader_varint(&decoder->in); left > 0 && is_well(decoder); left--) {
        struct ga_source_line row = {.action = read_below(decoder, GA_LINE_ACTION_COUNT)};
        row.line = (uint32_t)read_below(decoder, UINT32_MAX);
        row.holder = read_required_text(decoder);
        row.method =
            row.action <= GA_LINE_REMOVES ? read_required_text(decoder) : read_text(decoder);
        row.file = read_text(decoder);
        decoder->out_of_memory |= is_well(decoder) && !ga_line_table_add(table, row);
    }
}

static void read_list(struct decoder *decoder) {
    struct ga_census_list *list = decoder->list;
    list->pid = ga_reader_varint(&decoder->in);
    list->leak_dumps = ga_reader_varint(&decoder->in);
    list->leak_collection = ga_reader_varint(&decoder->in);
    list->has_told_of_leak = read_below(decoder, 2);
    list->dumped_leak = read_text(decoder);
    list->command = read_text(decoder);
    list->runtime = read_text(decoder);
    for (uint64_t left = read_below(decoder, MOST_WARNINGS); left > 0 && is_well(decoder); left--)
        decoder->out_of_memory |= !ga_array_push(&list->warnings, read_required_text(decoder));
    for (uint64_t left = read_below(decoder, GA_CENSUS_MOST_KEPT + 1); left > 0 && is_well(decoder);
         left--)
        read_census(decoder);
    read_lines(decoder);
    if (ga_reader_left(&decoder->in) > 0)
        ga_reader_fail(&decoder->in, "there is data after its end");
}

bool ga_census_file_parse(const struct ga_input_file *file, struct ga_census_list *list,
                          struct ga_error *error) {
    struct decoder decoder = {.list = list};
    if (!ga_encoding_has_magic(file, GA_CENSUS_MAGIC))
        return ga_fail(error, "%s is not a file of genaware's censuses", file->path);
    if (!ga_encoding_begin(file, GA_CENSUS_MAGIC, GA_CENSUS_VERSION, &decoder.in, error))
        return false;
    read_list(&decoder);
    ga_array_free(&decoder.texts);
    list->path = ga_names_add(&list->names, file->path);
    return ((!decoder.out_of_memory && list->path != NULL) || ga_fail_memory(error)) &&
           ga_encoding_check(file, &decoder.in, "censuses", error);
}

bool ga_census_file_read(const char *path, struct ga_census_list *list, struct ga_error *error) {
    struct ga_input_file file = {0};
    bool ok = ga_input_file_open(path, &file, error) && ga_census_file_parse(&file, list, error);
    ga_input_file_close(&file);
    return ok;
}
