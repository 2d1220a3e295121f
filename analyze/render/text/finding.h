/* One finding or retainer, as text and as JSON. */
#ifndef GA_RENDER_TEXT_FINDING_H
#define GA_RENDER_TEXT_FINDING_H

#include "analysis/finding.h"
#include "render/json/json.h"
#include "render/text/page.h"

/* How much of a result the text shows. */
struct ga_detail {
    bool all;  /* small items too */
    bool full; /* every step of a chain; the caller has left the chains unfolded */
};

/* "Shop.Cache._rows holds 1.06 MB in 2,001 objects (53%)", with no line end. A `whole` of 0 leaves
 * out the share. */
void ga_render_headline(struct ga_page *page, const struct ga_finding *finding, bool is_retainer,
                        uint64_t whole);

/* What follows the headline: the chain, the contents, the advice and a command to see more. */
void ga_render_finding_body(struct ga_page *page, const struct ga_finding *finding,
                            const char *dump_path, struct ga_detail detail);

/* The lines that say where its holders are declared, filled and emptied, if that is known. */
void ga_render_places(struct ga_page *page, const struct ga_finding *finding, bool all);

/* The lines that count the methods of its delegates and state machines, the user's first. */
void ga_render_methods(struct ga_page *page, const struct ga_finding *finding, size_t most);

/* The members of its object, which the caller opens and closes. */
void ga_render_finding_json(struct ga_json *json, const struct ga_finding *finding);

#endif
