#include "verdict/symptoms.h"

#include "base/numbers.h"

#define LEAST_EXCESS 16000000
#define LEAST_ADVISED 1000000
#define MUCH_ELSEWHERE 200000000
#define LEAST_PAUSED_US 100000
#define LEAST_SHARE 0.1
#define LEAST_HELD 1000
#define LEAST_PROMOTED 256000

/* An excess has to last for so many censuses, and a cause's holder is sought in more. */
#define LASTING 3
#define SEARCHED 8

static uint64_t part(const ga_account_list *accounts, enum ga_part_kind kind) {
    return ga_accounts_value(accounts, GA_ACCOUNT_PART, kind);
}

static bool is_excess(const ga_account_list *accounts, const struct ga_account *account) {
    if (account->kind == GA_ACCOUNT_WASTE)
        return account->name != NULL && account->value >= LEAST_EXCESS &&
               account->value >= ga_accounts_resident(accounts) / 10;
    if (account->kind != GA_ACCOUNT_PART || account->value < 2 * (uint64_t)LEAST_EXCESS)
        return false;
    if (account->item == GA_PART_GARBAGE)
        return account->value > part(accounts, GA_PART_LIVE) + part(accounts, GA_PART_FREE);
    return account->item == GA_PART_MALLOC_FREE &&
           account->value > part(accounts, GA_PART_MALLOC_USED);
}

bool ga_symptoms_deserves_advice(const ga_account_list *accounts,
                                 const struct ga_account *account) {
    return is_excess(accounts, account) ||
           (account->kind == GA_ACCOUNT_WASTE && account->value >= LEAST_ADVISED &&
            account->value >= ga_accounts_resident(accounts) / 50);
}

bool ga_symptoms_is_mostly_elsewhere(const ga_account_list *accounts) {
    uint64_t elsewhere = ga_accounts_resident(accounts) - part(accounts, GA_PART_LIVE);
    return elsewhere >= MUCH_ELSEWHERE && elsewhere > part(accounts, GA_PART_LIVE);
}

static void find_excesses(const struct ga_census *last, size_t count,
                          struct ga_symptoms *symptoms) {
    for (size_t i = 0; i < last->accounts.count && symptoms->excess_count < GA_MOST_EXCESSES; i++) {
        const struct ga_account *account = &last->accounts.items[i];
        bool lasts = is_excess(&last->accounts, account);
        for (const struct ga_census *earlier = last - ga_least(count, LASTING) + 1;
             lasts && earlier < last; earlier++) {
            struct ga_account then =
                ga_accounts_sum(&earlier->accounts, account->kind, account->item, account->name);
            lasts = is_excess(&earlier->accounts, &then);
        }
        if (lasts)
            symptoms->excesses[symptoms->excess_count++] = *account;
    }
}

/* Any process has a few handles and sync blocks, and a holder of those would mislead. */
static struct ga_account holder_of(enum ga_pause_cause cause, const struct ga_census *last,
                                   size_t count) {
    struct ga_account best = {0};
    for (const struct ga_census *census = last - ga_least(count, SEARCHED) + 1; census <= last;
         census++) {
        const struct ga_account *first =
            ga_accounts_first(&census->accounts, GA_ACCOUNT_CAUSER, cause);
        if (first != NULL && (first->count >= LEAST_HELD || first->value >= LEAST_PROMOTED) &&
            first->count + first->value > best.count + best.value)
            best = *first;
    }
    return best;
}

static int compare_causes(const void *left, const void *right) {
    return GA_ORDER(((const struct ga_cause *)right)->share,
                    ((const struct ga_cause *)left)->share);
}

static uint64_t since(const ga_account_list *before, const ga_account_list *now,
                      enum ga_account_kind kind, unsigned item) {
    return ga_excess(ga_accounts_value(now, kind, item), ga_accounts_value(before, kind, item));
}

static bool is_paused_much(const ga_account_list *before, const ga_account_list *now,
                           struct ga_symptoms *symptoms) {
    uint64_t paused_us = since(before, now, GA_ACCOUNT_PAUSES, GA_ANY_ITEM);
    uint64_t within_us = since(before, now, GA_ACCOUNT_TIME, GA_TIME_WATCHED);
    if (paused_us < LEAST_PAUSED_US || paused_us <= within_us / GA_PAUSED_FRACTION)
        return false;
    symptoms->paused_us = paused_us;
    symptoms->within_us = within_us;
    return true;
}

/* `before` is the moment that ends start-up. */
static struct ga_symptoms judge(const ga_account_list *before, const struct ga_census *last,
                                size_t count) {
    struct ga_symptoms symptoms = {0};
    const ga_account_list *now = &last->accounts;
    find_excesses(last, count, &symptoms);
    bool is_heavy = is_paused_much(before, now, &symptoms);
    for (size_t i = 0; !is_heavy && i < now->count; i++) {
        if (now->items[i].kind == GA_ACCOUNT_LONGEST) {
            symptoms.longest_us += now->items[i].value;
            symptoms.longest_collection = now->items[i].count;
        }
    }
    symptoms.usual_us = ga_accounts_value(now, GA_ACCOUNT_TIME, GA_TIME_USUAL_PAUSE);
    for (int cause = 0; cause < GA_PAUSE_CAUSE_COUNT; cause++) {
        uint64_t us = is_heavy ? since(before, now, GA_ACCOUNT_PAUSES, cause)
                               : ga_accounts_value(now, GA_ACCOUNT_LONGEST, cause);
        double share = (double)us / (double)(symptoms.paused_us + symptoms.longest_us + 1);
        /* A later census does not show what one pause met. */
        if (share >= LEAST_SHARE)
            symptoms.causes[symptoms.cause_count++] = (struct ga_cause){
                cause, share,
                is_heavy || cause != GA_PAUSE_PROMOTION ? holder_of(cause, last, count)
                                                        : (struct ga_account){0}};
    }
    qsort(symptoms.causes, symptoms.cause_count, sizeof *symptoms.causes, compare_causes);
    return symptoms;
}

struct ga_symptoms ga_symptoms_of_moment(const ga_account_list *accounts) {
    return judge(&(ga_account_list){0}, &(struct ga_census){.accounts = *accounts}, 1);
}

struct ga_symptoms ga_symptoms_of_process(const struct ga_census_list *list) {
    size_t count = list->censuses.count;
    if (count == 0)
        return (struct ga_symptoms){0};
    size_t first = 0;
    while (first + 2 < count &&
           ga_census_time(list, first + 1) < ga_census_time(list, count - 1) / 4)
        first++;
    return judge(&list->censuses.items[first].accounts, &list->censuses.items[count - 1], count);
}
