#include "store/census_file.h"

#include "base/files.h"
#include "spool/writer.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct encoder {
    struct ga_spool_writer out;
    struct ga_map text_numbers;
    bool out_of_memory;
};

static void put_text(struct encoder *encoder, const char *text) {
    size_t known = encoder->text_numbers.count;
    uint32_t number = text ? ga_map_number(&encoder->text_numbers, (uintptr_t)text) : GA_NONE;
    encoder->out_of_memory |= text != NULL && number == GA_NONE;
    ga_spool_put(&encoder->out, (uint32_t)(number + 1));
    if (number == known)
        ga_spool_put_text(&encoder->out, text);
}

static void put_census(struct encoder *encoder, const struct ga_census *census) {
    uint64_t figures[sizeof census->figures / sizeof(uint64_t)];
    memcpy(figures, &census->figures, sizeof figures);
    ga_spool_put(&encoder->out, GA_COUNT_OF(figures));
    for (size_t i = 0; i < GA_COUNT_OF(figures); i++)
        ga_spool_put(&encoder->out, figures[i] + 1);
    ga_spool_put(&encoder->out, census->tree.count);
    for (size_t i = 0; i < census->tree.count; i++) {
        struct ga_chain_node node = census->tree.items[i];
        GA_SPOOL_PUT_ALL(&encoder->out, (uint32_t)(node.parent + 1), node.flags, node.repeat,
                         node.owners, node.objects, node.bytes, node.spare_bytes,
                         node.promoted_bytes);
        for (size_t text = 0; text < GA_NODE_TEXT_COUNT; text++)
            put_text(encoder, *ga_chain_node_text(&node, text));
    }
    ga_spool_put(&encoder->out, census->accounts.count);
    for (size_t i = 0; i < census->accounts.count; i++) {
        const struct ga_account *account = &census->accounts.items[i];
        GA_SPOOL_PUT_ALL(&encoder->out, account->kind, account->item, account->count,
                         account->value);
        put_text(encoder, account->name);
    }
}

static void put_lines(struct encoder *encoder, const struct ga_line_table *table) {
    GA_SPOOL_PUT_ALL(&encoder->out, table->assemblies, table->notes.count);
    for (size_t i = 0; i < table->notes.count; i++)
        put_text(encoder, table->notes.items[i]);
    ga_spool_put(&encoder->out, table->rows.count);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct ga_source_line *row = &table->rows.items[i];
        GA_SPOOL_PUT_ALL(&encoder->out, row->action, row->line);
        put_text(encoder, row->holder);
        put_text(encoder, row->method);
        put_text(encoder, row->file);
    }
}

static void put_list(struct encoder *encoder, const struct ga_census_list *list) {
    ga_spool_add_bytes(&encoder->out, GA_CENSUS_MAGIC, strlen(GA_CENSUS_MAGIC));
    GA_SPOOL_PUT_ALL(&encoder->out, GA_CENSUS_VERSION, list->pid, list->leak_dumps,
                     list->leak_collection, list->has_told_of_leak);
    put_text(encoder, list->dumped_leak);
    put_text(encoder, list->command);
    put_text(encoder, list->runtime);
    ga_spool_put(&encoder->out, list->warnings.count);
    for (size_t i = 0; i < list->warnings.count; i++)
        put_text(encoder, list->warnings.items[i]);
    ga_spool_put(&encoder->out, list->censuses.count);
    for (size_t i = 0; i < list->censuses.count; i++)
        put_census(encoder, &list->censuses.items[i]);
    put_lines(encoder, &list->lines);
}

bool ga_census_file_write(const char *path, const struct ga_census_list *list,
                          struct ga_error *error) {
    char next[PATH_MAX + sizeof ".next"];
    snprintf(next, sizeof next, "%s.next", path);
    struct encoder *encoder = calloc(1, sizeof *encoder);
    if (encoder == NULL)
        return ga_fail_memory(error);
    /* One is left if its writer was killed. */
    unlink(next);
    int fd = ga_files_create(next);
    ga_spool_open(&encoder->out, fd, GA_UNKNOWN);
    if (fd >= 0)
        put_list(encoder, list);
    bool ok = (!encoder->out_of_memory || ga_fail_memory(error)) &&
              ((fd >= 0 && ga_spool_flush(&encoder->out) && rename(next, path) == 0) ||
               ga_fail_errno(error, "cannot write %s", path));
    if (!ok && fd >= 0)
        unlink(next);
    ga_files_close(&fd);
    ga_map_free(&encoder->text_numbers);
    free(encoder);
    return ok;
}
