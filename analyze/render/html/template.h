/* The page before and after its data. scripts/embed-page makes both from the sources in web/. */
#ifndef GA_RENDER_HTML_TEMPLATE_H
#define GA_RENDER_HTML_TEMPLATE_H

extern const unsigned char ga_html_before_data[];
extern const unsigned char ga_html_after_data[];

#endif
