#include "input/spool/charges.h"

#include "rules/runtime.h"

static const char *method_of(const struct ga_thread_record *thread,
                             const struct ga_spool_members *members) {
    for (uint32_t i = 0; i < thread->count; i++) {
        const char *method = ga_spool_members_label(members, thread->labels[i]);
        if (method != NULL &&
            ga_rules_role_of(ga_rules_of(members->heap), method) != GA_ROLE_STARTER)
            return method;
    }
    return NULL;
}

bool ga_spool_charges_make(struct ga_spool_records *records, const struct ga_spool_members *members,
                           struct ga_heap *heap) {
    bool ok = ga_array_reserve(&heap->charges, records->charges.count + 1);
    for (size_t i = 0; ok && i < records->charges.count; i++) {
        struct ga_charge charge = records->charges.items[i].charge;
        charge.object = ga_addresses_find(&heap->addresses, records->charges.items[i].address);
        if (charge.kind == GA_CHARGE_DUPLICATE)
            charge.key = ga_addresses_find(&heap->addresses, charge.key);
        if (charge.kind == GA_CHARGE_COLLECTION)
            charge.key = charge.amount;
        if (charge.object != GA_NONE && charge.key != GA_NONE)
            heap->charges.items[heap->charges.count++] = charge;
    }
    ga_array_free(&records->charges);
    for (size_t i = 0; ok && i < records->threads.count; i++) {
        const struct ga_thread_record *thread = &records->threads.items[i];
        ok = ga_array_push(&heap->accounts,
                           ((struct ga_account){GA_ACCOUNT_THREADS, 0, method_of(thread, members),
                                                1, thread->stack_bytes}));
    }
    return ok;
}
