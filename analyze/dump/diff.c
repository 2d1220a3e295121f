#include "dump/diff.h"

#include "base/text.h"
#include "dump/chain_tree.h"
#include "dump/climber.h"

static bool is_field_of(const char *holder, const char *field) {
    return field != NULL && strlen(holder) > strlen(field) && ga_ends_with(holder, field) &&
           holder[strlen(holder) - strlen(field) - 1] == '.';
}

/* Of the steps by a field of that name, the one from the holder's class; else the first, whose
 * class inherits it; else the root. */
static void mark_holder(ga_chain *chain, const char *holder) {
    size_t found = 0;
    bool is_root = chain->count == 0 || ga_ends_with(chain->items[0].type, holder);
    for (size_t i = chain->count; !is_root && i-- > 0;) {
        const struct ga_step *step = &chain->items[i];
        if (is_field_of(holder, step->field) && (found == 0 || ga_starts_with(holder, step->type) ||
                                                 !ga_starts_with(holder, chain->items[found].type)))
            found = i;
    }
    if (chain->count > 0)
        chain->items[found].flags |= GA_STEP_HOLDER;
}

static bool read_chains(const struct ga_dump *dump, enum ga_side side, bool full,
                        struct ga_diff *diff, struct ga_error *error) {
    struct ga_climber climber;
    ga_climber_start(&climber, dump, &diff->names, full);
    for (size_t i = 0; i < diff->comparison.holders.count; i++) {
        struct ga_holder_change *holder = &diff->comparison.holders.items[i];
        if (holder->side == side) {
            ga_climber_build(&climber, holder->group_id, &holder->chain);
            mark_holder(&holder->chain, holder->holder);
        }
    }
    return ga_climber_stop(&climber, error);
}

bool ga_diff_read(const char *const paths[GA_SIDE_COUNT], bool full, struct ga_diff *diff,
                  struct ga_error *error) {
    struct ga_dump dumps[GA_SIDE_COUNT] = {{0}};
    ga_chain_tree trees[GA_SIDE_COUNT] = {{0}};
    bool ok = true;
    for (int side = 0; ok && side < GA_SIDE_COUNT; side++)
        ok = ga_report_read(paths[side], &diff->reports[side], error) &&
             ga_dump_open(paths[side], &dumps[side], error) &&
             ga_chain_tree_read(&dumps[side], &diff->names, &trees[side], error);
    ok = ok && (ga_comparison_compute(trees, &diff->comparison) || ga_fail_memory(error));
    for (int side = 0; side < GA_SIDE_COUNT; side++) {
        ok = ok && read_chains(&dumps[side], side, full, diff, error);
        ga_array_free(&trees[side]);
        ga_dump_close(&dumps[side]);
    }
    return ok;
}

void ga_diff_free(struct ga_diff *diff) {
    for (int side = 0; side < GA_SIDE_COUNT; side++)
        ga_report_free(&diff->reports[side]);
    ga_comparison_free(&diff->comparison);
    ga_names_free(&diff->names);
}

bool ga_diff_is_reversed(const struct ga_diff *diff) {
    const struct ga_capture_row *first = &diff->reports[GA_OLD].capture;
    const struct ga_capture_row *second = &diff->reports[GA_NEW].capture;
    return first->pid == second->pid && first->time != NULL && second->time != NULL &&
           strcmp(first->time, second->time) > 0;
}
