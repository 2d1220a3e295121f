/* The verdict on a page. */
#ifndef GA_RENDER_HTML_LEAKS_H
#define GA_RENDER_HTML_LEAKS_H

#include "render/html/data.h"
#include "verdict/leaks.h"

/* The member "leaks" of any page; nothing for NULL. */
void ga_html_add_leaks(struct ga_html *html, const struct ga_leaks *leaks_or_null);

void ga_render_leaks_html(struct ga_text *out, const struct ga_leaks *leaks, const char *path);

#endif
