/* A page's data under construction. Every list has an allowance of bytes and every text a greatest
 * length, which bounds the page whatever the heap is like. */
#ifndef GA_RENDER_HTML_DATA_H
#define GA_RENDER_HTML_DATA_H

#include "query/reports/overview.h"
#include "render/json/json.h"
#include "render/text/page.h"

/* The allowances, in bytes. With the page's sources and the chart they stay under 5 MB. */
enum {
    GA_HTML_FOR_NOTES = 50000,
    GA_HTML_FOR_MARKS = 200000,
    GA_HTML_FOR_CARDS = 400000, /* of each of two lists */
    GA_HTML_FOR_TYPES = 900000,
    GA_HTML_FOR_INSTANCES = 1000000,
    GA_HTML_FOR_DOMINATORS = 1000000
};

struct ga_html {
    struct ga_json json;
    struct ga_page line;     /* for the next ga_html_line */
    struct ga_text left_out; /* sentences, each on one line */
    bool shortened;          /* a text was cut */
    size_t allowance;        /* what is left of the current list's */
    size_t item_start;
    bool had_item;
};

void ga_html_start(struct ga_html *html, const char *command);

/* Adds the whole page to `out`, and frees the data. */
void ga_html_finish(struct ga_html *html, struct ga_text *out);

/* A string member. The second takes the text of `line`, and empties that. */
void ga_html_text(struct ga_html *html, const char *key, const char *text_or_null);
void ga_html_line(struct ga_html *html, const char *key);

/* An array of the lines of a text, which it frees. */
void ga_html_lines(struct ga_html *html, const char *key, struct ga_text *text);

/* The member "chain". */
void ga_html_chain(struct ga_html *html, const ga_chain *chain);

/* Adds nothing where there are none. */
void ga_html_examples(struct ga_html *html, const struct ga_examples *examples);

/* A list of objects. An item that exceeds what is left of the allowance is taken back, and
 * ga_html_close_item is false. Closing the list notes how many of `what` it lacks. */
void ga_html_open_list(struct ga_html *html, const char *key, size_t allowance);
void ga_html_open_item(struct ga_html *html);
bool ga_html_close_item(struct ga_html *html);
void ga_html_close_list(struct ga_html *html, size_t shown, size_t count, const char *what);

/* The members of its object. */
void ga_html_add_type_change(struct ga_html *html, const struct ga_type_change *change);

/* The sections that pages share. The types are the changes, if there are any. */
void ga_html_add_timeline(struct ga_html *html, const struct ga_timeline *timeline);
void ga_html_add_heap(struct ga_html *html, const struct ga_overview *overview,
                      const ga_type_changes *changes_or_null);

#endif
