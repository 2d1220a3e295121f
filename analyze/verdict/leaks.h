/* Whether processes leak, and where. Every command and page shows this one verdict, and
 * docs/leaks.md gives its rules. */
#ifndef GA_VERDICT_LEAKS_H
#define GA_VERDICT_LEAKS_H

#include "analysis/trends/holder_series.h"
#include "analysis/trends/trend.h"
#include "query/series/processes.h"
#include "rules/expected_growth.h"
#include "verdict/acceptance.h"
#include "verdict/symptoms.h"

/* Both are in order of precedence. */
enum ga_holder_verdict {
    GA_HOLDER_LEAK,
    GA_HOLDER_UNDECIDED,
    GA_HOLDER_CHURN,
    GA_HOLDER_BOUNDED
};

enum ga_run_verdict {
    GA_RUN_LEAKING,
    GA_RUN_UNDECIDED,
    GA_RUN_HEALTHY
};

/* Why a run is undecided. */
enum ga_doubt {
    GA_DOUBT_NONE,
    GA_DOUBT_NO_PROCESS,
    GA_DOUBT_UNREADABLE,
    GA_DOUBT_FEW_COLLECTIONS,
    GA_DOUBT_NO_CENSUS,    /* though there were collections enough */
    GA_DOUBT_FEW_CENSUSES, /* the same */
    GA_DOUBT_FEW_DUMPS,
    GA_DOUBT_CENSUSES_FAILED, /* every one that was due */
    GA_DOUBT_CENSUSES_STOPPED,
    GA_DOUBT_RECENT_GROWTH,
    GA_DOUBT_DIFFUSE_GROWTH, /* of holders that are each too small for a census */
};

/* What gets promoted for a holder, and then dies. */
struct ga_churn {
    size_t censuses;    /* that saw it */
    uint64_t bytes;     /* in each of their collections, on average */
    uint64_t pause_us;  /* its part of each of those pauses, or GA_UNKNOWN */
    double pause_share; /* of the pauses of all the collections that have a census */
};

struct ga_process_verdict;

struct ga_judged_holder {
    const struct ga_process_verdict *process;
    enum ga_holder_verdict verdict;
    enum ga_part_kind part; /* GA_PART_LIVE, but for a leak outside the heap, which has no chain */
    uint64_t grown_count;   /* of the threads or the assemblies of such a leak */
    const char *name;       /* as a finding has it */
    const char *fingerprint;
    const struct ga_holding *holdings; /* by census */
    uint64_t bytes;                    /* in the last census */
    uint64_t peak_bytes;
    struct ga_growth growth;
    struct ga_churn churn;
    bool is_confirmed;                /* a leak by the two censuses before the last as well */
    enum ga_expected_growth expected; /* why it is bounded, though it grows */
    bool is_accepted;
    bool is_in_leak_dump; /* it had begun to grow by then */
    ga_chain chain;       /* not folded */
    const char *telling_type;
    struct ga_examples examples; /* as of a finding */
    const char *pattern;         /* this and the advice may be NULL */
    const char *advice;
};

typedef GA_ARRAY(struct ga_judged_holder) ga_judged_holder_list;

enum ga_limit_kind {
    GA_LIMIT_NONE,
    GA_LIMIT_CGROUP,
    GA_LIMIT_HEAP
};

/* The one that the leaks reach first. */
struct ga_limit {
    enum ga_limit_kind kind;
    uint64_t bytes;
    uint64_t reached_in_s; /* from the last census; GA_UNKNOWN with no leak */
};

/* A part of resident memory, as of the last census. */
struct ga_part {
    enum ga_holder_verdict verdict;
    uint64_t bytes;
    uint64_t grown_bytes;
};

struct ga_process_verdict {
    const struct ga_process *process;
    enum ga_run_verdict verdict;
    enum ga_doubt doubt;
    struct ga_limit limit;
    struct ga_part parts[GA_PART_COUNT];
    bool has_parts; /* else there are only the live objects, and all outside the heap as the last */
    struct ga_symptoms symptoms;
    ga_holder_series_list series;
    struct ga_names names;
};

static inline struct ga_lines ga_judged_lines(const struct ga_judged_holder *holder) {
    return ga_line_table_find(&holder->process->process->list.lines, holder->name);
}

/* Fill `processes`, and judge once. */
struct ga_leaks {
    struct ga_processes processes;

    enum ga_run_verdict verdict;
    enum ga_doubt doubt;
    struct ga_process_verdict *verdicts;    /* by process */
    const struct ga_process_verdict *worst; /* NULL with no process */
    /* The large ones of all processes: by verdict, then by growth, then by size. */
    ga_judged_holder_list holders;
};

/* What is accepted keeps its verdict, but counts for none of a run's. False when memory runs out.
 */
bool ga_leaks_judge(struct ga_leaks *leaks, const struct ga_acceptance *acceptance_or_null);

/* How many holders have this verdict and are not accepted. */
size_t ga_leaks_count(const struct ga_leaks *leaks, enum ga_holder_verdict verdict);

/* Whether any process has a census, or a dump in place of one. */
bool ga_leaks_has_censuses(const struct ga_leaks *leaks);

/* The heap's size counts garbage and caches too, so where the censuses have a verdict, it overrules
 * what a timeline makes of that. */
void ga_leaks_settle_trend(const struct ga_leaks *leaks, struct ga_trend *trend);

void ga_leaks_free(struct ga_leaks *leaks);

/* The names that JSON and CSV use. */
const char *ga_holder_verdict_name(enum ga_holder_verdict verdict);
const char *ga_run_verdict_name(enum ga_run_verdict verdict);

#endif
