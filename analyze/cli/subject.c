#include "cli/subject.h"

#include "base/units.h"
#include "cli/output.h"
#include "query/objects/inspection.h"
#include "query/objects/type_search.h"

#include <errno.h>

enum {
    CANDIDATES_SHOWN = 20
};

static int list_candidates(const char *typed, const struct ga_type_matches *matches) {
    size_t count = matches->types.count;
    if (count == 0)
        ga_output_message("no object in the dump has the type '%s'; 'genaware types --all' lists "
                          "those that are there",
                          typed);
    else if (matches->only_near)
        ga_output_message("no object in the dump has the type '%s'; the nearest:", typed);
    else
        ga_output_message("'%s' is ambiguous; name one of these:", typed);

    struct ga_page page = ga_output_page(stderr);
    for (size_t i = 0; i < count && i < CANDIDATES_SHOWN; i++) {
        ga_page_add(&page, "%10s ", ga_units_size(matches->types.items[i]->bytes).text);
        ga_page_shell_word(&page, matches->types.items[i]->name);
        ga_page_end_line(&page);
    }
    if (count > CANDIDATES_SHOWN)
        ga_page_line(&page, "and %zu smaller", count - CANDIDATES_SHOWN);
    ga_output_write(stderr, &page.text);
    return GA_EXIT_USAGE;
}

/* Gives GA_EXIT_DONE, with no holder, if none is even near. */
static int find_holder(const struct ga_dump *dump, const char *typed, struct ga_subject *subject) {
    ga_name_list holders = {0};
    bool only_near;
    struct ga_error error;
    int status = GA_EXIT_DONE;
    if (!ga_inspection_find_holders(dump, typed, &subject->types.names, &holders, &only_near,
                                    &error)) {
        status = ga_output_failure(&error);
    } else if (holders.count == 1 && !only_near) {
        subject->holder = holders.items[0];
    } else if (holders.count > 0) {
        ga_output_message(only_near
                              ? "no type or holder in the dump is named '%s'; the nearest holders:"
                              : "'%s' is ambiguous; name one of these:",
                          typed);
        struct ga_page page = ga_output_page(stderr);
        for (size_t i = 0; i < holders.count && i < CANDIDATES_SHOWN; i++) {
            ga_page_add(&page, "  ");
            ga_page_shell_word(&page, holders.items[i]);
            ga_page_end_line(&page);
        }
        ga_output_write(stderr, &page.text);
        status = GA_EXIT_USAGE;
    }
    ga_array_free(&holders);
    return status;
}

static int find_other(const struct ga_dump *dump, const char *typed, bool takes_holders,
                      const struct ga_type_matches *matches, struct ga_subject *subject) {
    int status = takes_holders && (matches->only_near || matches->types.count == 0)
                     ? find_holder(dump, typed, subject)
                     : GA_EXIT_DONE;
    return status == GA_EXIT_DONE && subject->holder == NULL ? list_candidates(typed, matches)
                                                             : status;
}

static int find_name(const struct ga_dump *dump, const char *typed, bool takes_holders,
                     struct ga_subject *subject) {
    struct ga_type_matches matches = {0};
    struct ga_error error;
    int status = GA_EXIT_DONE;
    if (!ga_type_list_read(dump, GA_TYPES_BY_BYTES, &subject->types, &error) ||
        !(ga_type_search(&subject->types, typed, &matches) || ga_fail_memory(&error)))
        status = ga_output_failure(&error);
    else if (!matches.only_near && matches.types.count == 1)
        subject->type = matches.types.items[0];
    else
        status = find_other(dump, typed, takes_holders, &matches, subject);
    ga_array_free(&matches.types);
    return status;
}

/* SQL prints addresses in decimal, and debuggers in hexadecimal, often with no 0x. */
int ga_subject_find(const struct ga_dump *dump, const char *typed, bool takes_holders,
                    struct ga_subject *subject) {
    bool is_number = false;
    for (int base = 10; base <= 16 && typed[0] >= '0' && typed[0] <= '9'; base += 6) {
        char *end;
        errno = 0;
        uint64_t address = strtoull(typed, &end, base);
        if (*end != '\0' || errno != 0)
            continue;
        is_number = true;
        struct ga_error error;
        if (!ga_object_find(dump, address, &subject->object, &error))
            return ga_output_failure(&error);
        if (subject->object != 0)
            return GA_EXIT_DONE;
    }
    if (!is_number)
        return find_name(dump, typed, takes_holders, subject);
    ga_output_message("no object in the dump is at %s; addresses are those just after the "
                      "captured collection",
                      typed);
    return GA_EXIT_USAGE;
}

void ga_subject_free(struct ga_subject *subject) {
    ga_type_list_free(&subject->types);
}
