#include "verdict/prominence.h"

enum {
    SMALL_BYTES = 10000,
    SMALL_FRACTION = 20,
    SMALL_GROWTH_FRACTION = 100
};

bool ga_prominence_leads_with_retainers(const struct ga_report *report) {
    return report->conclusions.retainers.count > 0 &&
           (ga_report_has_trigger(report, GA_TRIGGER_GROWTH) ||
            ga_report_has_trigger(report, GA_TRIGGER_SNAPSHOT) ||
            ga_report_has_trigger(report, GA_TRIGGER_LEAK) || report->survivor_bytes == 0 ||
            ga_report_is_only_a_heap(report));
}

bool ga_prominence_is_notable(const struct ga_report *report, const struct ga_finding *finding,
                              bool is_retainer) {
    uint64_t whole = is_retainer ? report->capture.bytes : report->kept_bytes;
    return finding->bytes >= SMALL_BYTES && finding->bytes >= whole / SMALL_FRACTION;
}

bool ga_prominence_of_finding(const struct ga_report *report, const struct ga_finding *finding,
                              bool is_retainer, bool is_first) {
    bool leads = is_retainer == ga_prominence_leads_with_retainers(report);
    bool is_notable = ga_prominence_is_notable(report, finding, is_retainer);
    if (is_retainer)
        return leads ? is_notable || is_first : is_notable && report->capture.gen == GA_GEN_OLDEST;
    /* The runtime keeps a few bytes of a much larger heap in every collection. */
    bool may_lead =
        finding->bytes >= SMALL_BYTES || finding->bytes >= report->capture.bytes / SMALL_FRACTION;
    return !ga_finding_is_normal(finding) && (is_notable || (is_first && leads && may_lead));
}

bool ga_prominence_of_change(const struct ga_comparison *comparison,
                             const struct ga_holder_change *holder) {
    const struct ga_holder_change *first = &comparison->holders.items[0];
    int64_t delta = ga_bytes_delta(&holder->amounts);
    const struct ga_holder_change *last = &comparison->holders.items[comparison->holders.count - 1];
    /* What a fix freed must not hide the growth that is left. */
    uint64_t most = ga_magnitude(ga_bytes_delta(&first->amounts));
    if (delta < 0 && ga_magnitude(ga_bytes_delta(&last->amounts)) > most)
        most = ga_magnitude(ga_bytes_delta(&last->amounts));
    uint64_t fraction = delta > 0 ? SMALL_GROWTH_FRACTION : SMALL_FRACTION;
    return (holder == first && delta > 0) ||
           (ga_magnitude(delta) >= SMALL_BYTES && ga_magnitude(delta) >= most / fraction);
}

bool ga_prominence_blames_retainer(const struct ga_report *report,
                                   const struct ga_finding *retainer) {
    return ga_report_has_trigger(report, GA_TRIGGER_GROWTH) && !ga_finding_is_normal(retainer) &&
           retainer->bytes >= report->capture.bytes / 10;
}
