/* Names without their namespaces, as people write them in code. */
#ifndef GA_RENDER_SHORT_NAME_H
#define GA_RENDER_SHORT_NAME_H

#include "render/text/page.h"

/* "Dictionary<Int32, Row>+Entry[]", "Cart.Load (closure)". The task that holds an async
 * method's state is "async Cart.Load". */
void ga_short_type(struct ga_page *page, const char *type);

/* A method or a field with its class, or a root's description: "stack of Program.Main". */
void ga_short_member(struct ga_page *page, const char *member);

#define GA_HOLDER_COLUMNS 130

/* A holder's name, in strong type and in at most `columns`, which is usually GA_HOLDER_COLUMNS. It
 * is whole if it fits, and the user's code after its "->" is the last to be shortened. */
void ga_short_holder(struct ga_page *page, const char *holder, size_t columns);

#endif
