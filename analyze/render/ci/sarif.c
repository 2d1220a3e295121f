#include "render/ci/sarif.h"

#include "config.h"
#include "render/text/verdict.h"

#include <ctype.h>

static const struct {
    const char *id;
    const char *description;
} rules[GA_ALERT_KIND_COUNT] = {
    [GA_ALERT_LEAK] = {"leak", "A holder grew steadily, and was still growing at the end."},
    [GA_ALERT_OVER_LIMIT] = {"over-limit", "A holder kept more than --max-bytes allows."},
};

static void add_text(struct ga_json *json, const char *key, const char *text) {
    ga_json_open_line(json, key, '{');
    ga_json_string(json, "text", text);
    ga_json_close(json, '}');
}

static void add_uri(struct ga_json *json, const char *path) {
    struct ga_text uri = {0};
    bool has_drive = isalpha((unsigned char)path[0]) && ga_starts_with(path + 1, ":\\");
    ga_text_add(&uri, has_drive ? "file:///" : (path[0] == '/' ? "file://" : ""));
    for (const char *at = path; *at != '\0'; at++) {
        unsigned char byte = *at == '\\' ? '/' : (unsigned char)*at;
        bool is_plain = isalnum(byte) || strchr("/-._~", byte) || (has_drive && at == path + 1);
        ga_text_format(&uri, is_plain ? "%c" : "%%%02X", byte);
    }
    ga_json_string(json, "uri", ga_text_string(&uri));
    json->text.failed |= uri.failed;
    ga_text_free(&uri);
}

/* A line of 0 stands for the whole file. */
static void add_place(struct ga_json *json, const char *path, uint32_t line, const char *root) {
    ga_json_open_line(json, "physicalLocation", '{');
    ga_json_open(json, "artifactLocation", '{');
    add_uri(json, ga_alert_path(path, root));
    ga_json_close(json, '}');
    if (line > 0) {
        ga_json_open(json, "region", '{');
        ga_json_number(json, "startLine", line);
        ga_json_close(json, '}');
    }
    ga_json_close(json, '}');
}

/* Code scanning refuses a result that is in no file, so the capture stands in for the source. */
static void add_location(struct ga_json *json, const struct ga_alert *alert, const char *root) {
    ga_json_open(json, "locations", '[');
    ga_json_open(json, NULL, '{');
    add_place(json, alert->file != NULL ? alert->file : alert->capture, alert->line, root);
    ga_json_open_line(json, "logicalLocations", '[');
    ga_json_open(json, NULL, '{');
    ga_json_string(json, "fullyQualifiedName", alert->holder);
    ga_json_close(json, '}');
    ga_json_close(json, ']');
    ga_json_close(json, '}');
    ga_json_close(json, ']');
}

static void add_related(struct ga_json *json, struct ga_lines lines, const char *root) {
    ga_json_open(json, "relatedLocations", '[');
    for (size_t i = 0; i < lines.count; i++) {
        const struct ga_source_line *row = &lines.items[i];
        if (row->file == NULL)
            continue;
        ga_json_open(json, NULL, '{');
        ga_json_number(json, "id", i);
        add_place(json, row->file, row->line, root);
        add_text(json, "message", row->action == GA_LINE_ADDS ? "Added here." : "Removed here.");
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

static void add_result(struct ga_json *json, const struct ga_alert *alert, const char *root) {
    ga_json_open(json, NULL, '{');
    ga_json_string(json, "ruleId", rules[alert->kind].id);
    ga_json_string(json, "level", "error");
    add_text(json, "message", ga_text_string(&alert->message.text));
    add_location(json, alert, root);
    add_related(json, alert->lines, root);
    ga_json_open_line(json, "partialFingerprints", '{');
    ga_json_string(json, "holder/v1", alert->fingerprint);
    ga_json_close(json, '}');
    ga_json_close(json, '}');
}

static void add_tool(struct ga_json *json) {
    ga_json_open(json, "tool", '{');
    ga_json_open(json, "driver", '{');
    ga_json_string(json, "name", "genaware");
    ga_json_string(json, "version", PACKAGE_VERSION);
    ga_json_open(json, "rules", '[');
    for (size_t i = 0; i < GA_COUNT_OF(rules); i++) {
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "id", rules[i].id);
        add_text(json, "shortDescription", rules[i].description);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_close(json, '}');
    ga_json_close(json, '}');
}

static void add_notification(struct ga_json *json, const char *text) {
    ga_json_open(json, NULL, '{');
    add_text(json, "message", text);
    ga_json_close(json, '}');
}

/* A log with no results must not pass for a healthy run if nothing could be told. */
static void add_invocation(struct ga_json *json, const struct ga_gate *gate) {
    ga_json_open(json, "invocations", '[');
    ga_json_open(json, NULL, '{');
    ga_json_bool(json, "executionSuccessful", gate->result != GA_GATE_UNDECIDED);
    ga_json_open(json, "toolExecutionNotifications", '[');
    if (gate->max_bytes == GA_UNKNOWN && gate->result == GA_GATE_UNDECIDED) {
        struct ga_page reason = {0};
        ga_render_verdict(&reason, &gate->leaks);
        add_notification(json, ga_text_string(&reason.text));
        json->text.failed |= reason.text.failed;
        ga_page_free(&reason);
    }
    for (size_t i = 0; i < gate->set.unreadable.count; i++)
        add_notification(json, gate->set.unreadable.items[i].message);
    ga_json_close(json, ']');
    ga_json_close(json, '}');
    ga_json_close(json, ']');
}

void ga_render_sarif(struct ga_json *json, const struct ga_gate *gate, const ga_alert_list *alerts,
                     const char *root) {
    ga_json_open(json, NULL, '{');
    ga_json_string(json, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    ga_json_string(json, "version", "2.1.0");
    ga_json_open(json, "runs", '[');
    ga_json_open(json, NULL, '{');
    add_tool(json);
    add_invocation(json, gate);
    ga_json_open(json, "results", '[');
    for (size_t i = 0; i < alerts->count; i++)
        add_result(json, &alerts->items[i], root);
    ga_json_close(json, ']');
    ga_json_close(json, '}');
    ga_json_close(json, ']');
    ga_json_close(json, '}');
}
