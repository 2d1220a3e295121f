#include "input/assembly/scan.h"

#include "input/assembly/il.h"
#include "input/assembly/operands.h"
#include "rules/calls.h"

/* Each follows a field through one more getter or helper. Only the last one's sites count. */
#define PASSES 3
#define MOST_ARGUMENTS 16
#define MOST_DECLARERS 16

/* What calling a method does, to tracked fields and to its own parameters. */
enum effect {
    ADDS_TO = GA_LINE_ADDS,
    REMOVES_FROM = GA_LINE_REMOVES,
    SETS, /* as the setter of a property */
    RETURNS,
    EFFECT_COUNT
};

struct summary {
    struct ga_il_value of[EFFECT_COUNT];
};

struct scan {
    const struct ga_map *fields;
    ga_site_list *sites;
    struct ga_map summary_numbers; /* by a method's key */
    GA_ARRAY(struct summary) summaries;
    bool failed;

    /* The method that is being read. */
    struct ga_members *members;
    struct ga_site here;
    struct ga_member method;
    struct ga_operands operands;
    struct ga_il_value tested; /* has what was compared, as with null before a lazy creation */
};

static void learn_of(struct scan *scan, uint64_t key, enum effect effect,
                     struct ga_provenance provenance) {
    uint32_t number = ga_map_number(&scan->summary_numbers, key);
    if (number < scan->summaries.count ||
        (number == scan->summaries.count && ga_array_push(&scan->summaries, (struct summary){0})))
        ga_il_value_add(&scan->summaries.items[number].of[effect], provenance);
    else
        scan->failed = true;
}

static void learn(struct scan *scan, enum effect effect, struct ga_provenance provenance) {
    learn_of(scan, scan->method.key, effect, provenance);
    const char *types[MOST_DECLARERS];
    size_t count =
        provenance.is_parameter
            ? 0
            : ga_members_other_declarers(scan->members, scan->here.method, types, MOST_DECLARERS);
    /* Too many classes implement the framework's interfaces for a call to tell which it is. */
    for (size_t i = 0; i < count; i++) {
        if (!ga_starts_with(types[i], "System.") || effect == ADDS_TO || effect == REMOVES_FROM)
            learn_of(scan, ga_member_key_in(&scan->method, types[i]), effect, provenance);
    }
}

/* An explicit implementation has its interface before its name. */
static bool is_accessor(const struct scan *scan, const char *prefix) {
    const char *dot = strrchr(scan->method.name, '.');
    return ga_starts_with(dot != NULL ? dot + 1 : scan->method.name, prefix);
}

/* What a method does to a parameter, and what an event's accessor does, its callers do. */
static void note(struct scan *scan, struct ga_provenance target, enum ga_line_action action,
                 enum ga_site_rank rank) {
    if (target.is_parameter || is_accessor(scan, "add_") || is_accessor(scan, "remove_")) {
        if (rank < GA_SITE_STORE)
            learn(scan, (enum effect)action, target);
        if (target.is_parameter || rank < GA_SITE_STORE)
            return;
    }
    struct ga_site site = scan->here;
    site.field = target.number;
    site.action = action;
    site.rank = rank;
    scan->failed |= !ga_array_push(scan->sites, site);
}

static void change(struct scan *scan, const struct ga_il_value *target, enum ga_line_action action,
                   enum ga_reach farthest, enum ga_site_rank rank) {
    for (size_t i = 0; i < target->count; i++) {
        if (target->from[i].reach <= farthest)
            note(scan, target->from[i], action,
                 target->from[i].reach == GA_REACH_SAME ? rank : GA_SITE_INDIRECT);
    }
}

static enum ga_line_action action_of_storing(const struct ga_il_value *value) {
    return value->form == GA_OPERAND_NULL ? GA_LINE_REMOVES : GA_LINE_ADDS;
}

static bool comes_from(const struct ga_il_value *value, uint32_t field, enum ga_reach reach) {
    for (size_t i = 0; i < value->count; i++) {
        if (!value->from[i].is_parameter && value->from[i].number == field &&
            value->from[i].reach == reach)
            return true;
    }
    return false;
}

static void assign(struct scan *scan, const struct ga_il_value *owner, uint32_t field,
                   const struct ga_il_value *value) {
    struct ga_provenance target = {.number = field};
    bool is_initial = scan->method.name[0] == '.';
    /* The call that made the next version is the site. */
    if (comes_from(value, field, GA_REACH_RESULT))
        return;
    if (value->local != 0)
        ga_operands_store(&scan->operands, value->local,
                          &(struct ga_il_value){{target}, .count = 1});
    if (is_accessor(scan, "set_") && value->count > 0 && value->from[0].is_parameter &&
        value->from[0].reach == GA_REACH_SAME) {
        learn(scan, SETS, target);
        is_initial = true;
    }
    if (value->form == GA_OPERAND_EMPTY && comes_from(&scan->tested, field, GA_REACH_SAME))
        return;
    if (value->form != GA_OPERAND_NULL && value->form != GA_OPERAND_EMPTY &&
        !comes_from(value, field, GA_REACH_BEYOND))
        note(scan, target, GA_LINE_ADDS, is_initial ? GA_SITE_INITIAL : GA_SITE_STORE);
    else if (!is_initial && owner->form != GA_OPERAND_NEW)
        note(scan, target, GA_LINE_REMOVES, GA_SITE_STORE);
}

static void store_at(struct scan *scan, const struct ga_il_value *address,
                     const struct ga_il_value *value) {
    for (size_t i = 0; address->form == GA_OPERAND_ADDRESS && i < address->count; i++) {
        struct ga_provenance target = address->from[i];
        if (target.reach == GA_REACH_PART)
            note(scan, target, action_of_storing(value), GA_SITE_DIRECT);
        else if (target.reach == GA_REACH_SAME && !target.is_parameter)
            assign(scan, address, target.number, value);
    }
}

/* An async method or an iterator keeps its variables in fields: "<rows>5__2", "<>7__wrap1". */
static bool is_hoisted(const struct ga_member *field) {
    return field->name[0] == '<' &&
           (strstr(field->name, ">5__") != NULL || ga_starts_with(field->name, "<>7__") ||
            ga_starts_with(field->name, "<>8__") || ga_starts_with(field->name, "<>s__"));
}

static struct ga_il_value load_field(struct scan *scan, ga_token token,
                                     const struct ga_il_value *object) {
    struct ga_member field = ga_members_get(scan->members, token);
    struct ga_il_value value = {0};
    if (!field.has_value)
        return value;
    if (is_hoisted(&field))
        value = ga_operands_load(&scan->operands, field.key);
    uint32_t number = ga_map_get(scan->fields, field.key);
    if (number != GA_NONE)
        ga_il_value_add(&value, (struct ga_provenance){.number = number});
    /* A struct's fields are part of where it is stored. */
    ga_il_value_join(&value, object,
                     object->form == GA_OPERAND_ADDRESS ? GA_REACH_SAME : GA_REACH_BEYOND);
    return value;
}

static void store_field(struct scan *scan, ga_token token, const struct ga_il_value *object,
                        const struct ga_il_value *value) {
    struct ga_member field = ga_members_get(scan->members, token);
    uint32_t number = ga_map_get(scan->fields, field.key);
    if (!field.has_value)
        return;
    if (is_hoisted(&field)) {
        ga_operands_store(&scan->operands, field.key, value);
        /* These begin and end its scope. */
        if (value->form == GA_OPERAND_EMPTY || value->form == GA_OPERAND_NULL)
            return;
    }
    if (number != GA_NONE)
        assign(scan, object, number, value);
    store_at(scan, object, value);
}

struct call {
    struct ga_member callee;
    struct ga_il_value arguments[MOST_ARGUMENTS]; /* the first ones */
    size_t count;
    struct ga_il_value result;
};

static void give_part(struct scan *scan, struct call *call) {
    ga_il_value_join(&call->result, &call->arguments[0], GA_REACH_PART);
    for (size_t i = 1; i < call->count; i++) {
        if (call->arguments[i].form == GA_OPERAND_LOCAL_ADDRESS)
            ga_operands_store(&scan->operands, call->arguments[i].local, &call->result);
    }
}

static void judge_by_name(struct scan *scan, struct call *call) {
    const struct ga_il_value *receiver = &call->arguments[0];
    bool is_known = false;
    for (size_t i = 0; i < call->count; i++) {
        for (size_t j = 0; j < call->arguments[i].count; j++)
            is_known |= call->arguments[i].from[j].reach <= GA_REACH_PART;
    }
    unsigned effects =
        is_known ? ga_call_effects(call->callee.type, call->callee.name, !call->callee.has_this)
                 : 0;
    if (effects & (GA_CALL_ADDS | GA_CALL_REMOVES | GA_CALL_SETS)) {
        enum ga_line_action action = effects & GA_CALL_REMOVES ? GA_LINE_REMOVES : GA_LINE_ADDS;
        if (effects & GA_CALL_SETS)
            action = action_of_storing(&call->arguments[call->count - 1]);
        /* To dispose of an entry, or to write to one, changes nothing in what has it. */
        enum ga_reach farthest =
            ga_call_is_of_collection(call->callee.type) ? GA_REACH_PART : GA_REACH_SAME;
        for (size_t i = 0; i < (effects & GA_CALL_ON_ANY_ARGUMENT ? call->count : 1); i++)
            change(scan, &call->arguments[i], action, farthest, GA_SITE_DIRECT);
        if (!(effects & GA_CALL_GIVES_PART))
            ga_il_value_join(&call->result, receiver, GA_REACH_RESULT);
    }
    if (effects & GA_CALL_STORES)
        store_at(scan, receiver, &call->arguments[1]);
    if (effects & GA_CALL_GIVES_VIEW)
        ga_il_value_join(&call->result, receiver, GA_REACH_SAME);
    if (effects & GA_CALL_GIVES_PART)
        give_part(scan, call);
}

static void judge_by_summary(struct scan *scan, struct call *call) {
    uint32_t number = ga_map_get(&scan->summary_numbers, call->callee.key);
    if (number >= scan->summaries.count)
        return;
    /* A copy, as learning may move it. */
    struct summary summary = scan->summaries.items[number];
    for (enum ga_line_action action = GA_LINE_ADDS; action <= GA_LINE_REMOVES; action++) {
        for (size_t i = 0; i < summary.of[action].count; i++) {
            struct ga_provenance target = summary.of[action].from[i];
            if (!target.is_parameter)
                note(scan, target, action, GA_SITE_DIRECT);
            else if (target.number < call->count)
                change(scan, &call->arguments[target.number], action, GA_REACH_SAME,
                       GA_SITE_INDIRECT);
        }
    }
    for (size_t i = 0; call->count > 0 && i < summary.of[SETS].count; i++)
        assign(scan, &call->arguments[0], summary.of[SETS].from[i].number,
               &call->arguments[call->count - 1]);
    ga_il_value_join(&call->result, &summary.of[RETURNS], GA_REACH_SAME);
}

static void make_call(struct scan *scan, const struct ga_il_instruction *instruction) {
    struct call call = {.callee = ga_members_get(scan->members, instruction->operand)};
    bool is_new = instruction->kind == GA_IL_NEW;
    size_t count = call.callee.arguments;
    call.count = count < MOST_ARGUMENTS ? count : MOST_ARGUMENTS;
    for (size_t i = count; i-- > is_new && scan->operands.depth > 0;) {
        struct ga_il_value argument = ga_operands_pop(&scan->operands);
        if (i < MOST_ARGUMENTS)
            call.arguments[i] = argument;
    }
    judge_by_name(scan, &call);
    judge_by_summary(scan, &call);
    if (is_new)
        call.result.form = count == 1 && ga_call_is_of_collection(call.callee.type)
                               ? GA_OPERAND_EMPTY
                               : GA_OPERAND_NEW;
    if (is_new || call.callee.has_value)
        ga_operands_push(&scan->operands, call.result);
}

/* `rows.ForEach(_seen.Add)`: the object lies below the pointer, for the delegate's constructor. */
static void make_delegate(struct scan *scan, ga_token method) {
    struct call call = {.callee = ga_members_get(scan->members, method), .count = 1};
    call.arguments[0] = ga_operands_pop(&scan->operands);
    ga_operands_push(&scan->operands, call.arguments[0]);
    judge_by_name(scan, &call);
}

static void give_back(struct scan *scan, const struct ga_il_value *value) {
    for (size_t i = 0; i < value->count; i++) {
        if (!value->from[i].is_parameter && value->from[i].reach <= GA_REACH_PART)
            learn(scan, RETURNS, value->from[i]);
    }
}

static void test(struct scan *scan, const struct ga_il_value *value) {
    for (size_t i = 0; i < value->count; i++) {
        if (!value->from[i].is_parameter && value->from[i].reach == GA_REACH_SAME)
            ga_il_value_add(&scan->tested, value->from[i]);
    }
}

/* `in` has what the instruction popped, the deepest first. Returns what it pushes. */
static struct ga_il_value evaluate(struct scan *scan, const struct ga_il_instruction *instruction,
                                   const struct ga_il_value in[3]) {
    static const struct ga_il_value unknown = {0};
    static const struct ga_il_value null = {.form = GA_OPERAND_NULL};
    enum ga_il_kind kind = instruction->kind;
    uint32_t operand = instruction->operand;
    struct ga_il_value out = {0};
    switch (kind) {
    case GA_IL_CAST:
        return in[0];
    case GA_IL_DUPLICATE:
        out = in[0];
        /* The other copy may be filled. */
        out.form = out.form == GA_OPERAND_EMPTY ? GA_OPERAND_VALUE : out.form;
        return out;
    case GA_IL_NULL:
        return null;
    case GA_IL_COMPARE:
    case GA_IL_BRANCH:
        test(scan, &in[0]);
        break;
    case GA_IL_RETURN:
        give_back(scan, &in[0]);
        break;
    case GA_IL_LOAD_ARGUMENT:
        ga_il_value_add(&out, (struct ga_provenance){.number = operand, .is_parameter = true});
        break;
    case GA_IL_LOAD_LOCAL:
    case GA_IL_LOCAL_ADDRESS:
        out = ga_operands_load(&scan->operands, operand + 1);
        out.local = operand + 1;
        out.form = kind == GA_IL_LOCAL_ADDRESS ? GA_OPERAND_LOCAL_ADDRESS : out.form;
        break;
    case GA_IL_STORE_LOCAL:
        ga_operands_store(&scan->operands, operand + 1, &in[0]);
        break;
    case GA_IL_LOAD_FIELD:
    case GA_IL_FIELD_ADDRESS:
        out = load_field(scan, operand, &in[0]);
        out.form = kind == GA_IL_FIELD_ADDRESS ? GA_OPERAND_ADDRESS : out.form;
        break;
    case GA_IL_STORE_FIELD:
        store_field(scan, operand, instruction->pops == 2 ? &in[0] : &unknown,
                    &in[instruction->pops - 1]);
        break;
    case GA_IL_LOAD_ELEMENT:
    case GA_IL_ELEMENT_ADDRESS:
        ga_il_value_join(&out, &in[0], GA_REACH_PART);
        out.form = kind == GA_IL_ELEMENT_ADDRESS ? GA_OPERAND_ADDRESS : GA_OPERAND_VALUE;
        break;
    case GA_IL_STORE_ELEMENT:
        change(scan, &in[0], action_of_storing(&in[2]), GA_REACH_PART, GA_SITE_DIRECT);
        break;
    case GA_IL_LOAD_INDIRECT:
        ga_il_value_join(&out, &in[0], GA_REACH_SAME);
        break;
    case GA_IL_STORE_INDIRECT:
        store_at(scan, &in[0], instruction->pops == 2 ? &in[1] : &null);
        break;
    case GA_IL_METHOD_POINTER:
        make_delegate(scan, operand);
        break;
    case GA_IL_CALL:
    case GA_IL_NEW:
        make_call(scan, instruction);
        break;
    default:
        break;
    }
    return out;
}

static void scan_method(struct scan *scan, struct ga_reader code) {
    struct ga_operands *operands = &scan->operands;
    scan->method = ga_members_get(scan->members, scan->here.method);
    scan->tested = (struct ga_il_value){0};
    ga_operands_reset(operands);
    for (struct ga_il_instruction instruction; ga_il_next(&code, &instruction);) {
        enum ga_il_kind kind = instruction.kind;
        scan->here.offset = instruction.offset;
        ga_operands_arrive(operands, instruction.offset);
        struct ga_il_value in[3] = {0};
        for (size_t i = instruction.pops; i-- > 0;)
            in[i] = ga_operands_pop(operands);
        struct ga_il_value out = evaluate(scan, &instruction, in);
        for (size_t i = 0; i < instruction.pushes; i++)
            ga_operands_push(operands, out);
        if ((kind == GA_IL_BRANCH || kind == GA_IL_JUMP) &&
            instruction.operand > instruction.offset)
            ga_operands_branch(operands, instruction.operand);
        operands->is_cut_off = kind == GA_IL_JUMP || kind == GA_IL_RETURN || kind == GA_IL_END;
    }
}

static void scan_assembly(struct scan *scan, struct ga_scanned_assembly *assembly) {
    const struct ga_image *image = assembly->image;
    scan->members = &assembly->members;
    /* Methods may share a body. In a damaged file, all might share a huge one. */
    size_t allowance = 2 * image->file.length;
    for (uint32_t row = 1; row <= image->metadata.tables[GA_TABLE_METHOD].rows; row++) {
        scan->here.method = GA_TOKEN(GA_TABLE_METHOD, row);
        struct ga_reader code = ga_image_il(image, scan->here.method);
        if (code.length == 0 || code.length > allowance)
            continue;
        allowance -= code.length;
        scan_method(scan, code);
    }
    scan->failed |= assembly->members.failed || scan->operands.failed;
}

bool ga_scan_run(struct ga_scanned_assembly *assemblies, size_t count, const struct ga_map *fields,
                 ga_site_list *sites) {
    struct scan scan = {.fields = fields, .sites = sites};
    for (int pass = 0; pass < PASSES; pass++) {
        sites->count = 0;
        for (scan.here.assembly = 0; scan.here.assembly < count && !scan.failed;
             scan.here.assembly++)
            scan_assembly(&scan, &assemblies[scan.here.assembly]);
    }
    ga_operands_free(&scan.operands);
    ga_map_free(&scan.summary_numbers);
    ga_array_free(&scan.summaries);
    return !scan.failed;
}
