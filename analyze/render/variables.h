/* Environment variables, as each kind of launcher wants them. */
#ifndef GA_RENDER_VARIABLES_H
#define GA_RENDER_VARIABLES_H

#include "render/json/json.h"

struct ga_variable {
    const char *name;
    const char *value;
};

typedef GA_ARRAY(struct ga_variable) ga_variable_list;

enum ga_variable_format {
    GA_VARIABLES_SH,      /* for eval */
    GA_VARIABLES_DOCKER,  /* for --env-file */
    GA_VARIABLES_SYSTEMD, /* a drop-in for a service */
    GA_VARIABLES_K8S,     /* the `env` of a container */
};

/* Fails on a value that the format cannot hold. */
bool ga_render_variables(struct ga_text *out, const ga_variable_list *variables,
                         enum ga_variable_format format, struct ga_error *error);
void ga_render_variables_json(struct ga_json *json, const ga_variable_list *variables);

#endif
