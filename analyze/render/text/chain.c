#include "render/text/chain.h"

#include "base/units.h"
#include "format/escape.h"
#include "render/short_name.h"

enum {
    TYPE_COLUMN = 5,
    FIELD_COLUMN = 7,
    FIRST_NOTE_COLUMN = 39,
    LAST_NOTE_COLUMN = 64,
    STEPS_AT_EACH_END = 6,
    LEAST_SKIPPED = 3
};

static void add_generations(struct ga_page *page, const struct ga_step *step, size_t column) {
    unsigned before = step->gen_before != GA_GEN_UNKNOWN ? step->gen_before : step->gen;
    if (before == GA_GEN_UNKNOWN)
        return;
    ga_page_pad(page, column, 2);
    if (step->gen == GA_GEN_UNKNOWN || step->gen == before)
        ga_page_styled(page, GA_STYLE_FAINT, "gen%u", before);
    else
        ga_page_styled(page, GA_STYLE_FAINT, "gen%u -> gen%u", before, step->gen);
}

static void add_marks(struct ga_page *page, const struct ga_step *step, size_t column) {
    const char *crossing = "older object points at younger";
    if (step->flags & GA_STEP_ROOT)
        crossing = "points at a young object";
    else if (step->gen_before == 0)
        crossing = "older object inside points at younger"; /* in a step that is folded away */
    if (!(step->flags & GA_STEP_MARKS))
        return;
    ga_page_pad(page, column, 2);
    ga_page_styled(page, GA_STYLE_ALERT, "<- %s",
                   step->flags & GA_STEP_CROSSES  ? crossing
                   : step->flags & GA_STEP_HOLDER ? "the holder"
                                                  : "grows");
}

void ga_render_step_type(struct ga_page *page, const struct ga_step *step) {
    if (step->flags & GA_STEP_ROOT)
        ga_short_member(page, step->type);
    else
        ga_short_type(page, step->type);
    /* A state machine's type has its method in its name already. */
    if (step->method != NULL && strstr(step->type, step->method) == NULL) {
        ga_page_add(page, " calling ");
        ga_short_member(page, step->method);
    }
}

static void add_type(struct ga_page *page, const struct ga_step *step) {
    ga_page_pad(page, TYPE_COLUMN, 0);
    ga_render_step_type(page, step);
}

/* Notes line up after the longest type that leaves them room. */
static size_t note_column(const ga_chain *chain) {
    size_t column = FIRST_NOTE_COLUMN;
    for (size_t i = 0; i < chain->count; i++) {
        struct ga_page line = {0};
        add_type(&line, &chain->items[i]);
        size_t end = ga_escape_width(ga_text_string(&line.text)) + 2;
        if (end > column && end <= LAST_NOTE_COLUMN)
            column = end;
        ga_page_free(&line);
    }
    return column;
}

static void add_step(struct ga_page *page, const struct ga_step *step, size_t column) {
    add_type(page, step);
    if (!(step->flags & GA_STEP_ROOT))
        add_generations(page, step, column);

    if (step->field != NULL) {
        ga_page_end_line(page);
        ga_page_pad(page, FIELD_COLUMN, 0);
        ga_page_styled(page, step->flags & GA_STEP_HOLDER ? GA_STYLE_STRONG : GA_STYLE_PLAIN,
                       "%s%s", strchr("[(+", step->field[0]) != NULL ? "" : ".", step->field);
    }
    if (step->repeat > 1)
        ga_page_add(page, "  x %s", ga_units_count(step->repeat).text);
    add_marks(page, step, column);
    ga_page_end_line(page);
}

size_t ga_chain_skippable(const ga_chain *chain, size_t index, size_t kept_at_ends) {
    size_t end = index;
    while (end >= kept_at_ends && end + kept_at_ends < chain->count &&
           !(chain->items[end].flags & GA_STEP_MARKS))
        end++;
    return end - index;
}

/* The way down to a holder that is far from its root says little, as when a container of services
 * has it. */
static size_t skippable(const ga_chain *chain, size_t index) {
    size_t run =
        ga_chain_skippable(chain, index == 1 ? STEPS_AT_EACH_END : index, STEPS_AT_EACH_END);
    for (size_t i = 1; index == 1 && i < STEPS_AT_EACH_END && run > 0; i++)
        run = chain->items[i].flags & GA_STEP_MARKS ? 0 : run;
    if (run < LEAST_SKIPPED)
        return 0;
    return index == 1 ? run + STEPS_AT_EACH_END - 1 : run;
}

void ga_render_chain(struct ga_page *page, const ga_chain *chain, bool full) {
    size_t column = note_column(chain);
    for (size_t i = 0; i < chain->count;) {
        size_t run = full ? 0 : skippable(chain, i);
        if (run == 0) {
            add_step(page, &chain->items[i++], column);
            continue;
        }
        ga_page_pad(page, TYPE_COLUMN, 0);
        ga_page_line(page, "... %s more steps (--full shows them)", ga_units_count(run).text);
        i += run;
    }
}

static uint64_t known_gen(uint8_t gen) {
    return gen == GA_GEN_UNKNOWN ? GA_UNKNOWN : gen;
}

void ga_render_chain_json(struct ga_json *json, const ga_chain *chain) {
    ga_json_open(json, "chain", '[');
    for (size_t i = 0; i < chain->count; i++) {
        const struct ga_step *step = &chain->items[i];
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "type", step->type);
        ga_json_string(json, "field", step->field);
        ga_json_number(json, "gen_before", known_gen(step->gen_before));
        ga_json_number(json, "gen", known_gen(step->gen));
        ga_json_number(json, "repeat", step->repeat);
        ga_json_string(json, "method", step->method);
        ga_json_bool(json, "root", step->flags & GA_STEP_ROOT);
        ga_json_bool(json, "crosses", step->flags & GA_STEP_CROSSES);
        ga_json_bool(json, "holder", step->flags & GA_STEP_HOLDER);
        ga_json_bool(json, "grows", step->flags & GA_STEP_GROWS);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}
