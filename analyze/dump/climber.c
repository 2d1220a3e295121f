#include "dump/climber.h"

#include "dump/fold.h"

/* More objects in a group than this are the contents of something, not owners in their own right.
 */
#define FEW 4

void ga_climber_start(struct ga_climber *climber, const struct ga_dump *dump,
                      struct ga_names *names, bool full) {
    *climber = (struct ga_climber){.full = full};
    climber->rows = ga_rows_open(
        dump, names,
        "SELECT g.parent_id, coalesce(g.root, t.name), g.field, g.folded_field, g.repeat_field,"
        " g.repeat, g.internal, g.holder, g.objects,"
        " EXISTS(SELECT 1 FROM findings f WHERE f.id = 1 AND f.kind != 'stack'"
        "  AND instr(f.holders, json_quote(g.holder)))"
        " FROM chain_groups g LEFT JOIN types t ON t.id = g.type_id WHERE g.id = ?");
}

bool ga_climber_stop(struct ga_climber *climber, struct ga_error *error) {
    ga_array_free(&climber->rungs);
    ga_map_free(&climber->rungs_by_id);
    return ga_rows_close(&climber->rows, error);
}

static bool find_rung(struct ga_climber *climber, uint64_t id, struct ga_rung *rung) {
    uint32_t index = ga_map_get(&climber->rungs_by_id, id);
    if (index < climber->rungs.count) {
        *rung = climber->rungs.items[index];
        return !climber->rows.failed;
    }
    struct ga_rows *rows = &climber->rows;
    if (!ga_rows_find(rows, id)) {
        ga_rows_reject(rows, "a step of a chain is missing");
        return false;
    }
    rung->parent_id = ga_rows_number(rows);
    rung->type = ga_rows_name(rows);
    rung->field = ga_rows_text(rows);
    rung->folded_field = ga_rows_text(rows);
    rung->repeat_field = ga_rows_text(rows);
    rung->repeat = (uint32_t)ga_rows_count(rows);
    rung->flags = ga_rows_count(rows) != 0 ? GA_STEP_INTERNAL : 0;
    rung->holder = ga_rows_text(rows);
    rung->objects = ga_rows_count(rows);
    rung->is_blamed = ga_rows_count(rows) != 0;
    if (rung->parent_id == GA_UNKNOWN)
        rung->flags = GA_STEP_ROOT;
    else if (rung->parent_id >= id)
        ga_rows_reject(rows, "a chain does not end at a root");
    ga_rows_keep(rows, ga_map_put(&climber->rungs_by_id, id, (uint32_t)climber->rungs.count) &&
                           ga_array_push(&climber->rungs, *rung));
    return !rows->failed;
}

static void reverse(ga_chain *chain) {
    for (size_t i = 0; i < chain->count / 2; i++) {
        struct ga_step step = chain->items[i];
        chain->items[i] = chain->items[chain->count - 1 - i];
        chain->items[chain->count - 1 - i] = step;
    }
}

void ga_climber_build(struct ga_climber *climber, uint64_t id, ga_chain *chain) {
    struct ga_rung below = {0};
    struct ga_rung rung;
    for (; id != GA_UNKNOWN && find_rung(climber, id, &rung); id = rung.parent_id) {
        struct ga_step step = {.type = rung.type,
                               .field = below.field,
                               .folded_field = below.folded_field,
                               .gen_before = GA_GEN_UNKNOWN,
                               .gen = GA_GEN_UNKNOWN,
                               .repeat = 1,
                               .flags = rung.flags};
        ga_rows_keep(&climber->rows, ga_array_push(chain, step));
        if (rung.repeat_field != NULL && rung.repeat > 0) {
            step.field = rung.repeat_field;
            step.folded_field = NULL;
            step.repeat = rung.repeat;
            ga_rows_keep(&climber->rows, ga_array_push(chain, step));
        }
        below = rung;
    }
    reverse(chain);
    if (!climber->full)
        ga_fold_chain(chain);
}

const char *ga_climber_holder(struct ga_climber *climber, uint64_t id) {
    const char *holder = NULL;
    struct ga_rung rung;
    for (; id != GA_UNKNOWN && find_rung(climber, id, &rung); id = rung.parent_id) {
        if (holder != NULL && rung.holder != holder && rung.objects <= FEW)
            break;
        holder = rung.holder;
        if (rung.is_blamed)
            break;
    }
    return holder;
}
