#include "analysis/summaries/describe.h"

#include "analysis/summaries/contents.h"
#include "analysis/summaries/highlights.h"
#include "base/text.h"
#include "rules/evidence.h"

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The first of the user's objects between the holder and the share, or NULL. */
static const char *subject_above(const struct ga_analysis_context *context,
                                 const struct ga_shares *shares, uint32_t share,
                                 const struct ga_shape *shape) {
    bool below_holder = shape->root_flags & GA_STEP_HOLDER;
    for (size_t i = 0; i < shape->builder.count; i++) {
        const struct ga_link *link = &shape->builder.links[i];
        if (below_holder && link->object != GA_NONE) {
            if (ga_ids_get(&shares->of_object, link->object) == share)
                break;
            bool is_method;
            const char *name =
                ga_traits_user_name(context->heap, &context->traits, link->object, &is_method);
            if (name != NULL)
                return name;
        }
        below_holder |= (link->flags & GA_STEP_HOLDER) != 0;
    }
    return NULL;
}

/* The user's own AsyncLocal is the field to change. A library's tells less than the user's type. */
static const char *prefer_async_local(struct ga_async_locals *locals, const struct ga_shape *shape,
                                      const char *subject) {
    ga_holder_id id = ga_async_locals_holder(locals, &shape->builder);
    if (id == GA_NONE)
        return subject;
    const struct ga_holder *holder = &locals->holders->all.items[id];
    return holder->users || subject == NULL ? holder->name : subject;
}

/* The user's holders come first, and each part is in the order of names. */
static bool name_holders(const struct ga_holders *holders, const struct ga_share *share,
                         const char *subject, struct ga_finding *finding) {
    for (int vague = 0; vague <= 1; vague++) {
        size_t first = finding->holders.count;
        for (size_t i = 0; i < share->holders.count; i++) {
            const struct ga_holder *holder = &holders->all.items[share->holders.items[i]];
            if (holder->vague != vague)
                continue;
            const char *name = holder->name;
            finding->holder_kind = share->holders.count > 1 ? GA_HOLDER_JOINT : holder->kind;
            if (vague && subject != NULL)
                name = ga_names_format(holders->context->names, "%s -> %s", name, subject);
            if (name == NULL || !ga_array_push(&finding->holders, name))
                return false;
        }
        if (finding->holders.count > first)
            qsort(finding->holders.items + first, finding->holders.count - first,
                  sizeof *finding->holders.items, compare_names);
    }
    return true;
}

static void match_pattern(const struct ga_analysis_context *context, const struct ga_shape *shape,
                          struct ga_finding *finding) {
    struct ga_evidence seen = {.heap = context->heap,
                               .traits = &context->traits,
                               .top = shape->root,
                               .top_flags = shape->root_flags,
                               .links = shape->builder.links,
                               .count = shape->builder.count,
                               .extends_old_list = shape->extends_old_list,
                               .is_dead = finding->kind == GA_FINDING_DEAD_HOLDER,
                               .objects = finding->objects,
                               .edges = finding->edges};
    if (finding->kind != GA_FINDING_STACK)
        finding->pattern = ga_evidence_match(seen, &finding->advice);
}

static bool describe(struct ga_chains *chains, struct ga_async_locals *locals, uint32_t index,
                     struct ga_highlights highlights, struct ga_finding *finding) {
    const struct ga_holders *holders = chains->holder_paths->holders;
    const struct ga_analysis_context *context = holders->context;
    const struct ga_share *share = &chains->shares->all.items[index];
    struct ga_shape shape;
    ga_chains_trace(chains, index, highlights.head, &shape);
    match_pattern(context, &shape, finding);
    const char *subject = subject_above(context, chains->shares, index, &shape);
    subject = subject ? subject : highlights.subject;
    if (share->kind != GA_FINDING_STACK)
        subject = prefer_async_local(locals, &shape, subject);
    return ga_chains_write(context, &shape, share->kind, &finding->chain) &&
           name_holders(holders, share, subject, finding) &&
           /* Who is in a crowd changes from one moment to the next. */
           (finding->fingerprint =
                ga_finding_fingerprint(context->names, finding->kind, finding->holders.items,
                                       share->crowded ? 0 : finding->holders.count)) != NULL;
}

const char *ga_describe_holder(struct ga_async_locals *locals, ga_holder_id holder,
                               const struct ga_shape *shape, const char *subject,
                               struct ga_finding *finding) {
    const struct ga_analysis_context *context = locals->holders->context;
    struct ga_share share = {.holders = {&holder, 1, 1}};
    match_pattern(context, shape, finding);
    subject = prefer_async_local(locals, shape, subject);
    bool ok = name_holders(locals->holders, &share, subject, finding);
    const char *name = ok ? finding->holders.items[0] : NULL;
    ga_array_free(&finding->holders);
    return name;
}

bool ga_describe_shares(struct ga_holder_paths *holder_paths, const struct ga_shares *shares,
                        ga_finding_list *findings) {
    const struct ga_analysis_context *context = holder_paths->holders->context;
    for (size_t i = 0; i < shares->all.count; i++) {
        const struct ga_share *share = &shares->all.items[i];
        struct ga_finding finding = {.kind = share->kind,
                                     .bytes = share->bytes,
                                     .objects = share->objects,
                                     .edges = share->edges};
        if (!ga_array_push(findings, finding))
            return false;
    }
    if (findings->count == 0)
        return true;
    struct ga_sizes weight;
    struct ga_highlights *highlights = calloc(findings->count, sizeof *highlights);
    struct ga_chains chains = {0};
    struct ga_async_locals locals = {.holders = holder_paths->holders};
    bool ok = ga_sizes_new(&weight, context->heap->object_count) && highlights != NULL &&
              ga_contents_list(context, shares, findings->items) &&
              ga_highlights_find(holder_paths->holders, shares, &weight, highlights) &&
              ga_chains_init(holder_paths, shares, &weight, &chains);
    for (uint32_t i = 0; ok && i < findings->count; i++)
        ok = describe(&chains, &locals, i, highlights[i], &findings->items[i]);
    ga_async_locals_free(&locals);
    ga_chains_free(&chains);
    free(highlights);
    ga_sizes_free(&weight);
    return ok;
}
