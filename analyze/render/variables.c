#include "render/variables.h"

#include "format/escape.h"

static void add_for_systemd(struct ga_text *out, const struct ga_variable *variable) {
    ga_text_format(out, "Environment=\"%s=", variable->name);
    for (const char *at = variable->value; *at != '\0'; at++) {
        if (*at == '%')
            ga_text_add(out, "%%");
        else if (*at == '"' || *at == '\\')
            ga_text_format(out, "\\%c", *at);
        else if ((uint8_t)*at < ' ' || *at == 0x7F)
            ga_text_format(out, "\\x%02x", *at);
        else
            ga_text_add_bytes(out, at, 1);
    }
    ga_text_add(out, "\"");
}

/* A JSON string is a YAML string. Kubernetes would expand $(NAME) in it, and reads $$ as $. */
static void add_for_k8s(struct ga_text *out, const struct ga_variable *variable) {
    struct ga_text value = {0};
    for (const char *at = variable->value; *at != '\0'; at++)
        ga_text_format(&value, *at == '$' ? "$%c" : "%c", *at);
    ga_text_format(out, "  - name: %s\n    value: ", variable->name);
    ga_escape_json(out, ga_text_string(&value), value.bytes.count);
    out->failed |= value.failed;
    ga_text_free(&value);
}

bool ga_render_variables(struct ga_text *out, const ga_variable_list *variables,
                         enum ga_variable_format format, struct ga_error *error) {
    ga_text_add(out, format == GA_VARIABLES_SYSTEMD ? "[Service]\n" : "");
    ga_text_add(out, format == GA_VARIABLES_K8S ? "env:\n" : "");
    for (size_t i = 0; i < variables->count; i++) {
        const struct ga_variable *variable = &variables->items[i];
        switch (format) {
        case GA_VARIABLES_SH:
            ga_text_format(out, "export %s=", variable->name);
            ga_escape_shell(out, variable->value);
            break;
        case GA_VARIABLES_DOCKER:
            /* Docker takes the rest of the line as it is, quotes included. */
            if (strpbrk(variable->value, "\r\n") != NULL)
                return ga_fail(error, "%s has a line break, which a Docker env file cannot hold",
                               variable->name);
            ga_text_format(out, "%s=%s", variable->name, variable->value);
            break;
        case GA_VARIABLES_SYSTEMD:
            add_for_systemd(out, variable);
            break;
        case GA_VARIABLES_K8S:
            add_for_k8s(out, variable);
            break;
        }
        ga_text_add(out, "\n");
    }
    if (format == GA_VARIABLES_SYSTEMD)
        ga_text_add(out,
                    "# The service goes on if the OOM killer takes genaware's clone or converter.\n"
                    "OOMPolicy=continue\n");
    return true;
}

void ga_render_variables_json(struct ga_json *json, const ga_variable_list *variables) {
    ga_json_start(json);
    ga_json_open(json, "variables", '{');
    for (size_t i = 0; i < variables->count; i++)
        ga_json_string(json, variables->items[i].name, variables->items[i].value);
    ga_json_close(json, '}');
    ga_json_close(json, '}');
}
