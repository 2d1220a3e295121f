/* A holder's source lines, as text and as JSON. */
#ifndef GA_RENDER_TEXT_LINES_H
#define GA_RENDER_TEXT_LINES_H

#include "graph/lines.h"
#include "render/json/json.h"
#include "render/text/page.h"

/* Without its folder, which may be one of Windows. */
const char *ga_render_file_name(const char *path);

/* "Added at Outbox.cs:41; found no line that removes.", with no line end. There is a sentence for
 * each holder whose code was read, which names it if `names_holders`. */
void ga_render_lines_sentence(struct ga_page *page, struct ga_lines lines, bool names_holders,
                              bool all);

/* The same as an indented paragraph, if there is a sentence. */
void ga_render_lines(struct ga_page *page, struct ga_lines lines, bool names_holders, bool all);

/* The members "added_at", "removed_at" and "lines_searched". */
void ga_render_lines_json(struct ga_json *json, struct ga_lines lines);

#endif
