/* The sentences on memory and pauses that the terminal and the pages share. */
#ifndef GA_RENDER_TEXT_SYMPTOMS_H
#define GA_RENDER_TEXT_SYMPTOMS_H

#include "render/text/page.h"
#include "verdict/symptoms.h"

/* "890 MB is resident: 315 MB free, 150 MB live, ...", with no line end. */
void ga_render_resident(struct ga_page *page, const ga_account_list *accounts);

/* "Shop.Cache._rows has 40.0 MB of duplicate strings (20,000).", with no line end. */
void ga_render_excess(struct ga_page *page, const struct ga_account *account);

/* The first, on how long the pauses were, and one for each cause. Neither ends its line. */
void ga_render_pauses(struct ga_page *page, const struct ga_symptoms *symptoms);
void ga_render_cause(struct ga_page *page, const struct ga_cause *cause);

/* A section for the excesses, and one for the pauses, where there are any. */
void ga_render_symptoms(struct ga_page *page, const struct ga_symptoms *symptoms);

#endif
