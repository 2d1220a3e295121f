#include "input/common/csharp.h"

#include "graph/heap.h"

#include <ctype.h>

/* Compilers nest generated names a few levels deep at most. */
#define NESTING_MAX 8
/* Of a method and its type together. The rest are not shown. */
#define PARAMETERS_MAX 64

struct slice {
    const char *start;
    size_t length;
};

/* A generated name is "<inner>", a character for its kind, and a suffix, usually after "__". */
struct generated {
    struct slice inner;
    char kind; /* 0 for a name that is not generated */
    struct slice suffix;
};

static struct slice slice_of(const char *text) {
    return (struct slice){text, strlen(text)};
}

static struct slice before(struct slice text, char end) {
    const char *found = memchr(text.start, end, text.length);
    return (struct slice){text.start, found ? (size_t)(found - text.start) : text.length};
}

static bool begins(struct slice text, const char *prefix) {
    return text.length >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static bool equals(struct slice text, const char *other) {
    return text.length == strlen(other) && begins(text, other);
}

static void add(struct ga_text *text, struct slice slice) {
    ga_text_add_bytes(text, slice.start, slice.length);
}

static struct generated parse_generated(struct slice name) {
    size_t depth = 0;
    for (size_t i = 0; begins(name, "<") && i + 1 < name.length; i++) {
        depth += name.start[i] == '<';
        if (name.start[i] != '>' || --depth > 0)
            continue;
        struct slice suffix = {name.start + i + 2, name.length - i - 2};
        if (begins(suffix, "__"))
            suffix = (struct slice){suffix.start + 2, suffix.length - 2};
        return (struct generated){{name.start + 1, i - 1}, name.start[i + 1], suffix};
    }
    return (struct generated){{name.start, 0}, 0, {name.start, 0}};
}

/* An explicit implementation has its interface before it, with dashes for dots in a type's name. */
static struct slice without_interface(struct slice name) {
    size_t start = name.length;
    while (start > 0 && name.start[start - 1] != '.' && name.start[start - 1] != '-')
        start--;
    return start < name.length ? (struct slice){name.start + start, name.length - start} : name;
}

/* Appends ".Load", ".Load.Local" or " (constructor)". True if it is a lambda in that method. */
static bool add_source_method(struct ga_text *text, struct slice name) {
    struct slice locals[NESTING_MAX];
    size_t local_count = 0;
    bool is_lambda = false;
    for (size_t depth = 0; depth < NESTING_MAX; depth++) {
        struct generated generated = parse_generated(name);
        if (generated.kind == 0 || generated.inner.length == 0)
            break;
        is_lambda |= generated.kind == 'b';
        if (generated.kind == 'g')
            locals[local_count++] = before(generated.suffix, '|');
        name = generated.inner;
    }
    if (equals(name, ".ctor") || equals(name, "-ctor")) {
        ga_text_add(text, " (constructor)");
    } else if (equals(name, ".cctor") || equals(name, "-cctor")) {
        ga_text_add(text, " (static constructor)");
    } else if (equals(name, "<Main>")) {
        /* The entry point that waits for an async Main. */
        ga_text_add(text, ".Main");
    } else {
        ga_text_add(text, ".");
        add(text, without_interface(name));
    }
    while (local_count > 0) {
        ga_text_add(text, ".");
        add(text, locals[--local_count]);
    }
    return is_lambda;
}

/* Takes the next of the parts that "+" separates. */
static struct slice next_part(struct slice *rest) {
    struct slice part = before(*rest, '+');
    size_t taken = part.length + (part.length < rest->length);
    *rest = (struct slice){rest->start + taken, rest->length - taken};
    return part;
}

static bool is_closure(struct generated part) {
    return part.kind == 'c' && part.inner.length == 0;
}

/* Classes that only have statics: the delegates of method groups, and the call sites of `dynamic`.
 */
static bool is_cache(struct generated part) {
    return part.kind == 'O' || (part.kind == 'o' && part.inner.length == 0);
}

static bool is_state_machine(struct generated part) {
    return part.kind == 'd' && part.inner.length > 0;
}

/* Splits off the generated classes that are nested in a type; *last is the innermost. */
static struct slice find_declaring_type(const char *name, struct generated *last) {
    struct slice rest = slice_of(name);
    struct slice first = next_part(&rest);
    struct slice declaring = first;
    *last = parse_generated((struct slice){name, 0});
    while (rest.length > 0) {
        struct slice part = next_part(&rest);
        struct generated generated = parse_generated(before(part, '`'));
        bool hidden = is_closure(generated) || is_state_machine(generated) || is_cache(generated);
        *last = hidden ? generated : parse_generated((struct slice){name, 0});
        if (!hidden)
            declaring.length = (size_t)(part.start + part.length - name);
    }
    return declaring;
}

/* What a generated type is for, or NULL. */
static const char *describe_type(struct slice part, struct generated generated) {
    if (equals(part, "System.__Canon"))
        return "(any class)";
    if (equals(part, "<Module>") || equals(part, "<PrivateImplementationDetails>"))
        return "(module)";
    if (generated.kind == 'e' && begins(generated.suffix, "FixedBuffer"))
        return "(fixed buffer)";
    if (begins(part, "<G>$") || begins(part, "<M>$"))
        return "(extension)";
    if (generated.inner.length > 0)
        return NULL;
    switch (generated.kind) {
    case 'f':
        return begins(generated.suffix, "AnonymousType") ? "(anonymous type)"
                                                         : "(anonymous delegate)";
    case 'A':
    case 'F':
        return "(anonymous delegate)";
    case 'y':
        return "(inline array)";
    case 'z':
        return "(collection expression)";
    default:
        return NULL;
    }
}

/* A file-local type is "Namespace.<File>F<hash>__Name". */
static void add_part(struct ga_text *text, struct slice part) {
    struct slice namespace = before(part, '<');
    struct generated generated = parse_generated(
        (struct slice){part.start + namespace.length, part.length - namespace.length});
    const char *name = generated.kind == 'F'
                           ? memmem(generated.suffix.start, generated.suffix.length, "__", 2)
                           : NULL;
    if (name != NULL) {
        add(text, namespace);
        add(text, (struct slice){name + 2, (size_t)(part.start + part.length - name - 2)});
    } else if (describe_type(part, generated) != NULL) {
        ga_text_add(text, describe_type(part, generated));
    } else {
        add(text, part);
    }
}

/* Each part takes as many arguments as the number after its backtick says; the last takes the rest.
 */
static void add_parts(struct ga_text *text, struct slice rest, const char *const *arguments,
                      size_t argument_count) {
    for (size_t used = 0; rest.length > 0;) {
        struct slice part = next_part(&rest);
        struct slice name = before(part, '`');
        size_t arity =
            name.length < part.length ? strtoul(name.start + name.length + 1, NULL, 10) : 0;
        if (arity > argument_count - used || rest.length == 0)
            arity = argument_count - used;
        add_part(text, name);
        for (size_t i = 0; i < arity; i++)
            ga_text_format(text, "%s%s%s", i == 0 ? "<" : ", ", arguments[used++],
                           i + 1 == arity ? ">" : "");
        if (rest.length > 0)
            ga_text_add(text, "+");
    }
}

static void add_method(struct ga_text *text, struct slice declaring, struct slice name,
                       bool marks_lambda) {
    add_parts(text, declaring, NULL, 0);
    if (add_source_method(text, name) && marks_lambda)
        ga_text_add(text, " (lambda)");
}

uint32_t ga_csharp_type_name(const struct ga_csharp_type *type, struct ga_text *text,
                             struct ga_text *method) {
    struct generated last;
    struct slice declaring = find_declaring_type(type->name, &last);
    if (is_state_machine(last)) {
        add_method(method, declaring, last.inner, true);
        add_method(text, declaring, last.inner, false);
        ga_text_add(text, " (state machine)");
        return GA_TYPE_STATE_MACHINE;
    }
    if (is_cache(last)) {
        add_parts(text, declaring, NULL, 0);
        ga_text_add(text, last.kind == 'O' ? " (method groups)" : " (call sites)");
        return 0;
    }
    if (!is_closure(last)) {
        add_parts(text, declaring, type->arguments, type->argument_count);
        return 0;
    }
    /* The class "<>c" has the lambdas that capture nothing, of all methods. */
    bool captures = begins(last.suffix, "DisplayClass");
    struct generated sample =
        parse_generated(slice_of(captures && type->sample_method ? type->sample_method : ""));
    if (sample.inner.length > 0) {
        add_method(method, declaring, sample.inner, false);
        add_method(text, declaring, sample.inner, false);
    } else {
        add_parts(text, declaring, NULL, 0);
    }
    ga_text_add(text, captures ? " (closure)" : " (lambdas)");
    return GA_TYPE_CLOSURE;
}

void ga_csharp_method_name(const char *type_name, const char *name, struct ga_text *text) {
    struct generated last;
    struct slice declaring = find_declaring_type(type_name, &last);
    add_method(text, declaring, is_state_machine(last) ? last.inner : slice_of(name), true);
}

/* Splits "A,B" in place and adds the parts to a list of `count`. Returns the new count. */
static size_t split_parameters(char *rest, const char **parameters, size_t count) {
    while (rest != NULL && *rest != '\0' && count < PARAMETERS_MAX)
        parameters[count++] = strsep(&rest, ",");
    return count;
}

static size_t count_parameters(struct slice type, size_t most) {
    size_t count = 0;
    while (type.length > 0 && count < most) {
        struct slice part = next_part(&type);
        struct slice name = before(part, '`');
        size_t arity =
            name.length < part.length ? strtoul(name.start + name.length + 1, NULL, 10) : 0;
        count += arity < most - count ? arity : most - count;
    }
    return count;
}

/* A closure or a state machine takes over the parameters of its method, after those of its type. */
static void add_generic_method(struct ga_text *text, const struct ga_csharp_frame *frame,
                               const char *const *parameters, size_t of_type, size_t count) {
    struct generated last;
    struct slice declaring = find_declaring_type(frame->type, &last);
    size_t declared = count_parameters(declaring, of_type);
    add_parts(text, declaring, parameters, declared);
    bool is_lambda =
        add_source_method(text, is_state_machine(last) ? last.inner : slice_of(frame->method));
    for (size_t i = declared; i < count; i++)
        ga_text_format(text, "%s%s%s", i == declared ? "<" : ", ", parameters[i],
                       i + 1 == count ? ">" : "");
    if (is_lambda)
        ga_text_add(text, " (lambda)");
}

void ga_csharp_frame_name(const struct ga_csharp_frame *frame, struct ga_text *text) {
    char *type_list = strdup(frame->type_parameters);
    char *method_list = strdup(frame->method_parameters);
    struct ga_text unused = {0};
    const char *parameters[PARAMETERS_MAX];
    size_t of_type = split_parameters(type_list, parameters, 0);
    size_t count = split_parameters(method_list, parameters, of_type);
    if (frame->method[0] == '\0')
        ga_csharp_type_name(&(struct ga_csharp_type){frame->type, NULL, parameters, of_type}, text,
                            &unused);
    else
        add_generic_method(text, frame, parameters, of_type, count);
    text->failed |= type_list == NULL || method_list == NULL;
    ga_text_free(&unused);
    free(method_list);
    free(type_list);
}

/* What the compiler keeps in a field that has no name in the source. */
static const char *describe_unnamed(struct generated field) {
    switch (field.kind) {
    case 'p':
        return "(call site)";
    case 'v':
        return "(promise)";
    case 'x':
        return "(combined tokens)";
    case '2':
        return "Current";
    case '4':
        return "this";
    case '7':
    case 's':
        return "(temporary)";
    case '8':
        return "(captured variables)";
    case '9':
        return field.suffix.length > 0 ? "(cached lambda)" : "(instance)";
    case 't':
        return "(builder)";
    case 'u':
        return "(awaiter)";
    default:
        return NULL;
    }
}

void ga_csharp_field_name(const char *name, struct ga_text *text) {
    struct generated field =
        parse_generated(slice_of(ga_starts_with(name, "CS$") ? name + 3 : name));
    bool numbered = field.inner.length > 0 && isdigit((unsigned char)field.inner.start[0]);
    if (numbered)
        ga_text_add(text, "(cached delegate)");
    else if (field.inner.length > 0)
        add(text, without_interface(field.inner));
    else if (field.kind == '3')
        add(text, field.suffix);
    else
        ga_text_add(text, describe_unnamed(field) ? describe_unnamed(field) : name);
}
