#include "input/common/foreign_names.h"

#include "input/common/csharp.h"

#define NESTING_MAX 32
#define ARGUMENTS_MAX 256

/* Where the tools' remark on an object's size or contents starts, or else the end. */
static const char *find_remark(const char *name) {
    static const char *const remarks[] = {" (Bytes > ", " (Ptrs", " (NoPtrs"};
    for (size_t i = 0; i < GA_COUNT_OF(remarks); i++) {
        const char *found = strstr(name, remarks[i]);
        if (found != NULL)
            return found;
    }
    return name + strlen(name);
}

void ga_foreign_name_from_gcdump(const char *name, struct ga_text *text) {
    const char *end = find_remark(name);
    size_t generated_depth = 0;
    char before = '+';
    for (const char *at = name; at < end; at++) {
        bool starts_part = strchr("+.,[", before) != NULL;
        char character = *at;
        /* dotnet-gcdump takes the "<>" of a generated name for an array's brackets. */
        if (starts_part && ga_starts_with(at, "[]")) {
            ga_text_add(text, "<");
            character = '>';
            at++;
        } else if (character == '<' && (starts_part || generated_depth > 0)) {
            generated_depth++;
        } else if (character == '>' && generated_depth > 0) {
            generated_depth--;
        } else if (character == '<' || character == '>') {
            character = character == '<' ? '[' : ']';
        } else if (character == ' ' && before == ',') {
            continue;
        }
        ga_text_add_bytes(text, &character, 1);
        before = character;
    }
}

/* A type whose arguments are being read. */
struct frame {
    const char *name;
    size_t length;
    size_t first_argument;
    const char *method; /* of a state machine among its arguments */
};

struct parser {
    const char *at;
    struct ga_names *names;
    struct frame frames[NESTING_MAX];
    size_t depth;
    const char *arguments[ARGUMENTS_MAX];
    size_t argument_count;
    bool out_of_memory;
};

/* The length of an array's "[]", "[,]" or "[*]", or 0. */
static size_t rank_length(const char *at) {
    if (*at != '[')
        return 0;
    size_t inside = strspn(at + 1, ",*");
    return at[1 + inside] == ']' ? inside + 2 : 0;
}

/* An explicit implementation's generated name may have commas between its angle brackets. */
static size_t name_length(const char *at) {
    size_t length = 0;
    for (size_t depth = 0; at[length] != '\0' && (depth > 0 || !strchr("[],", at[length]));
         length++)
        depth += (size_t)(at[length] == '<') - (depth > 0 && at[length] == '>');
    return length;
}

static const char *pooled(struct parser *parser, struct ga_text *text) {
    const char *string = text->failed ? NULL : ga_names_add(parser->names, ga_text_string(text));
    parser->out_of_memory |= string == NULL;
    ga_text_free(text);
    return string;
}

/* Names the innermost open type, with the brackets that follow it. */
static struct ga_type close_frame(struct parser *parser) {
    struct frame frame = parser->frames[--parser->depth];
    struct ga_text raw = {0};
    struct ga_text text = {0};
    struct ga_text method = {0};
    ga_text_add_bytes(&raw, frame.name, frame.length);
    struct ga_csharp_type source = {ga_text_string(&raw), NULL,
                                    parser->arguments + frame.first_argument,
                                    parser->argument_count - frame.first_argument};
    struct ga_type type = {.flags = ga_csharp_type_name(&source, &text, &method),
                           .method = frame.method};
    parser->argument_count = frame.first_argument;
    parser->out_of_memory |= raw.failed || method.failed;
    if (method.bytes.count > 0)
        type.method = pooled(parser, &method);
    for (size_t length; (length = rank_length(parser->at)) > 0; parser->at += length) {
        ga_text_add_bytes(&text, parser->at, length);
        type = (struct ga_type){.flags = GA_TYPE_ARRAY};
    }
    type.name = pooled(parser, &text);
    ga_text_free(&raw);
    ga_text_free(&method);
    return type;
}

/* After a name: closes every type that ends here. False if the text has no such form. */
static bool close_frames(struct parser *parser, struct ga_type *type) {
    for (;;) {
        *type = close_frame(parser);
        if (parser->depth == 0 || parser->out_of_memory)
            return *parser->at == '\0' && !parser->out_of_memory;
        if (parser->argument_count == ARGUMENTS_MAX || (*parser->at != ',' && *parser->at != ']'))
            return false;
        parser->arguments[parser->argument_count++] = type->name;
        if (type->flags & GA_TYPE_STATE_MACHINE)
            parser->frames[parser->depth - 1].method = type->method;
        if (*parser->at++ == ',')
            return true;
    }
}

static bool parse(struct parser *parser, struct ga_type *type) {
    do {
        struct frame frame = {parser->at, name_length(parser->at), parser->argument_count, NULL};
        if (parser->depth == NESTING_MAX || frame.length == 0)
            return false;
        parser->frames[parser->depth++] = frame;
        parser->at += frame.length;
        if (*parser->at == '[' && rank_length(parser->at) == 0)
            parser->at++;
        else if (!close_frames(parser, type))
            return false;
    } while (parser->depth > 0);
    return true;
}

bool ga_foreign_name_type(const char *name, struct ga_names *names, struct ga_type *type) {
    struct parser parser = {.at = name, .names = names};
    struct ga_type parsed = {0};
    if (!parse(&parser, &parsed) || parsed.name == NULL || parsed.name[0] == '\0')
        parsed = (struct ga_type){.name = ga_names_add(names, name)};
    type->name = parsed.name;
    type->method = parsed.method;
    type->flags |= parsed.flags;
    return !parser.out_of_memory && type->name != NULL;
}
