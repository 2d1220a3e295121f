/* A page's section on resident memory and pauses. */
#ifndef GA_RENDER_HTML_MEMORY_H
#define GA_RENDER_HTML_MEMORY_H

#include "render/html/data.h"
#include "verdict/symptoms.h"

/* `before` is that of an older dump, or NULL. */
void ga_html_add_memory(struct ga_html *html, const ga_account_list *accounts,
                        const ga_account_list *before, const struct ga_symptoms *symptoms);

#endif
