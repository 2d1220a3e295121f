#include "dotnet/names/naming.h"

#include "base/text.h"
#include "base/units.h"
#include "dotnet/names/async_variables.h"
#include "dotnet/names/closures.h"
#include "dotnet/names/counted.h"
#include "dotnet/names/fields.h"
#include "dotnet/names/primitives.h"
#include "dotnet/walk/delegates.h"
#include "dotnet/walk/scan.h"

struct naming {
    struct ga_walk *walk;
    struct ga_spool_writer *out;
    unsigned version;
    struct ga_clr_registry *registry;
    struct ga_clr_metadata metadata;
    struct ga_clr_structs structs;
    struct ga_clr_fields fields;
    struct ga_map assemblies; /* numbers the modules */
    struct ga_peek peek;
    uint64_t missed_delegates; /* types that the walk did not recognise */
    uint64_t missed_variables; /* suspension points */
};

static const struct ga_clr_method_table *table_of(const struct naming *naming, ga_clr_class class) {
    return ga_clr_table(naming->peek.memory, class);
}

/* A type that is first mentioned here joins the end of the list, and gets its turn. */
static uint32_t number_key(struct naming *naming, struct ga_key key) {
    uint32_t number = ga_keys_add(&naming->walk->types, key);
    naming->metadata.out_of_memory |= number == GA_NONE;
    return number;
}

static uint32_t number_type(struct naming *naming, ga_clr_class class) {
    return class ? number_key(naming, (struct ga_key){class, GA_CLR_KEY_CLASS, 0}) : GA_NONE;
}

static void write_function(struct naming *naming, uint32_t label, ga_clr_function function) {
    struct ga_clr_metadata *metadata = &naming->metadata;
    if (function == 0)
        return;
    /* The name of one of these is freed with it, which may have happened since the pause. */
    if (metadata->ask->is_dynamic(metadata->info, function)) {
        ga_spool_add_label(naming->out, label, GA_NONE, GA_SPOOL_LABEL_METHOD, "(dynamic method)");
        return;
    }
    ga_clr_class class = 0;
    ga_clr_module module;
    ga_clr_token token;
    if (!metadata->ask->function(metadata->info, function, &class, &module, &token))
        return;
    ga_clr_token declarer;
    const char *name = ga_clr_metadata_method(metadata, module, token, &declarer);
    if (name == NULL)
        return;
    /* Code that several instantiations share has no class. */
    uint32_t type =
        class ? number_type(naming, class)
              : number_key(naming, (struct ga_key){module, GA_CLR_KEY_GENERIC, declarer});
    ga_spool_add_label(naming->out, label, type, GA_SPOOL_LABEL_METHOD, name);
}

/* A few of the core library's methods are functions of the runtime or of libc. */
static void write_code(struct naming *naming, uint32_t label, uint64_t address) {
    ga_clr_function function = naming->metadata.ask->function_at(naming->metadata.info, address);
    if (function == 0 && naming->metadata.ask->is_native(naming->metadata.info, address))
        ga_spool_add_label(naming->out, label, GA_NONE, GA_SPOOL_LABEL_METHOD, "(native method)");
    else
        write_function(naming, label, function);
}

static void write_static(struct naming *naming, uint32_t label, ga_clr_class class,
                         ga_clr_token token) {
    struct ga_clr_class_info info;
    if (!naming->metadata.ask->class(naming->metadata.info, class, &info))
        return;
    const char *name = ga_clr_metadata_field(&naming->metadata, info.module, token, NULL);
    if (name != NULL)
        ga_spool_add_label(naming->out, label, number_type(naming, class), GA_SPOOL_LABEL_FIELD,
                           name);
}

static void write_label(struct naming *naming, uint32_t label) {
    struct ga_key key = ga_keys_get(&naming->walk->labels, label);
    if (key.kind == GA_CLR_KEY_STATIC)
        write_static(naming, label, key.value, key.detail);
    else if (key.kind == GA_CLR_KEY_CALLER &&
             naming->metadata.ask->function_at(naming->metadata.info, key.value) == 0)
        ga_spool_add_label(naming->out, label, GA_NONE, GA_SPOOL_LABEL_METHOD, "(stub)");
    else if (key.kind == GA_CLR_KEY_CODE || key.kind == GA_CLR_KEY_CALLER)
        write_code(naming, label, key.value);
    else
        write_function(naming, label, key.value);
}

struct slots {
    struct naming *naming;
    uint32_t type;
    ga_clr_class holder; /* whose fields the slots are: the class, or an array's element */
    bool is_array;
    uint32_t count;
};

static void count_slot(void *context, uint64_t offset) {
    (void)offset;
    ((struct slots *)context)->count++;
}

/* A struct's descriptor is that of its boxed form, but its fields count from its data. */
static void write_slot(void *context, uint64_t offset) {
    struct slots *slots = context;
    struct naming *naming = slots->naming;
    uint64_t in_holder =
        ga_clr_is_struct(table_of(naming, slots->holder)) ? offset - GA_CLR_WORD : offset;
    struct ga_clr_field_path path;
    if (!ga_clr_fields_find(&naming->fields, slots->holder, in_holder, &path))
        return;
    struct ga_spool_field field = {.type = slots->type,
                                   .offset = slots->is_array ? in_holder : offset,
                                   .owner = slots->is_array ? slots->type
                                                            : number_type(naming, path.owner),
                                   .leaf_owner = number_type(naming, path.leaf_owner),
                                   .depth = path.depth};
    memcpy(field.path, path.names, path.depth * sizeof *path.names);
    ga_spool_add_field(naming->out, &field);
}

static void for_each_field(struct slots *slots, void (*service)(void *, uint64_t)) {
    const struct ga_clr_method_table *table = table_of(slots->naming, slots->holder);
    ga_clr_for_each_slot(table, table->base_size, service, slots);
}

static void write_array(struct naming *naming, uint32_t number, ga_clr_class class,
                        ga_clr_class element, struct ga_spool_type *type, bool has_objects) {
    type->element = number_type(naming, element);
    type->element_size = ga_clr_component_size(table_of(naming, class));
    type->header_size = table_of(naming, class)->base_size;
    type->data_offset = type->header_size - GA_CLR_WORD;
    struct slots slots = {naming, number, element, true, 0};
    if (ga_clr_is_struct(table_of(naming, element)))
        for_each_field(&slots, count_slot);
    else
        slots.count = (table_of(naming, class)->flags & GA_CLR_HAS_REFERENCES) != 0;
    type->element_refs = slots.count;
    ga_spool_add_type(naming->out, number, type);
    if (has_objects && ga_clr_is_struct(table_of(naming, element)))
        for_each_field(&slots, write_slot);
    if (has_objects && naming->walk->value_limit > 0)
        ga_clr_primitives_write(&naming->fields, naming->out, number, element, true);
}

static bool is_delegate(struct naming *naming, ga_clr_class parent) {
    struct ga_clr_class_info info;
    const char *name =
        parent != 0 && naming->metadata.ask->class(naming->metadata.info, parent, &info)
            ? ga_clr_metadata_type(&naming->metadata, info.module, info.token)
            : NULL;
    return name != NULL && strcmp(name, "System.MulticastDelegate") == 0;
}

static void write_assembly(struct naming *naming, uint32_t type, ga_clr_module module) {
    size_t known = naming->assemblies.count;
    uint32_t number = ga_map_number(&naming->assemblies, module);
    if (number == GA_NONE) {
        naming->metadata.out_of_memory = true;
        return;
    }
    GA_SPOOL_PUT_ALL(naming->out, GA_SPOOL_ASSEMBLY, type, number);
    if (number == known) {
        char path[GA_CLR_MODULE_PATH_SIZE];
        naming->metadata.ask->module_path(naming->metadata.info, module, path);
        ga_spool_put_text(naming->out, path);
    }
}

static void write_class(struct naming *naming, uint32_t number, ga_clr_class class,
                        struct ga_spool_type *type, bool has_objects) {
    struct ga_clr_metadata *metadata = &naming->metadata;
    struct ga_clr_class_info info;
    if (!metadata->ask->class(metadata->info, class, &info))
        return;
    uint32_t arguments[GA_CLR_TYPE_ARGUMENTS_MAX];
    struct ga_spool_type named = *type;
    named.name = ga_clr_metadata_type(metadata, info.module, info.token);
    if (named.name == NULL)
        return;
    named.sample_method = ga_clr_closures_method(metadata, info.module, info.token, named.name);
    named.base = number_type(naming, info.parent);
    if (is_delegate(naming, info.parent)) {
        named.flags |= GA_SPOOL_TYPE_DELEGATE;
        naming->missed_delegates +=
            has_objects && !ga_clr_looks_like_delegate(&naming->peek, class);
    }
    for (uint32_t i = 0; i < info.argument_count; i++)
        arguments[i] = number_type(naming, info.arguments[i]);
    named.argument_count = info.argument_count;
    named.arguments = arguments;
    ga_spool_add_type(naming->out, number, &named);
    write_assembly(naming, number, info.module);
    if (has_objects && !(named.flags & GA_SPOOL_TYPE_COLLECTIBLE))
        ga_clr_counted_learn(naming->registry, metadata, class, &info, named.name);
    if (has_objects)
        for_each_field(&(struct slots){naming, number, class, false, 0}, write_slot);
    if (has_objects && naming->walk->value_limit > 0)
        ga_clr_primitives_write(&naming->fields, naming->out, number, class, false);
}

struct continuation {
    struct slots inherited;
    ga_clr_module module;
    ga_clr_token method;
    struct ga_clr_async_variables variables;
};

static const char *variable_at(const struct continuation *continuation, uint64_t offset) {
    const struct ga_clr_async_variables *variables = &continuation->variables;
    for (uint32_t i = 0; variables->are_known && i < variables->count; i++) {
        if (variables->items[i].offset == offset)
            return ga_clr_metadata_variable(&continuation->inherited.naming->metadata,
                                            continuation->module, continuation->method,
                                            variables->items[i].number);
    }
    return variables->are_known ? "(temporary)" : "(variable)";
}

static void write_variable(void *context, uint64_t offset) {
    struct continuation *continuation = context;
    struct slots *slots = &continuation->inherited;
    if (offset + GA_CLR_WORD < table_of(slots->naming, slots->holder)->base_size) {
        write_slot(slots, offset);
        return;
    }
    struct ga_spool_field field = {slots->type, offset, slots->type,
                                   slots->type, 1,      {variable_at(continuation, offset)}};
    if (field.path[0] != NULL)
        ga_spool_add_field(slots->naming->out, &field);
}

/* It gets the name that the compiler would have given to the method's state machine, so that a
 * holder is the same however the method was compiled. NULL for a stub of the runtime's. */
static const char *name_continuation(struct naming *naming, uint64_t code,
                                     struct continuation *continuation) {
    struct ga_clr_metadata *metadata = &naming->metadata;
    ga_clr_function function = metadata->ask->function_at(metadata->info, code);
    ga_clr_class class;
    ga_clr_token declarer;
    if (function == 0 || metadata->ask->is_dynamic(metadata->info, function) ||
        !metadata->ask->function(metadata->info, function, &class, &continuation->module,
                                 &continuation->method))
        return NULL;
    const char *method =
        ga_clr_metadata_method(metadata, continuation->module, continuation->method, &declarer);
    const char *type =
        method ? ga_clr_metadata_type(metadata, continuation->module, declarer) : NULL;
    if (type == NULL)
        return NULL;
    naming->missed_variables += !ga_clr_async_variables_read(
        &naming->peek, function, metadata->ask->code_start(metadata->info, code), code,
        &continuation->variables);
    const char *name = ga_names_format(&metadata->names, "%s+<%s>d", type, method);
    metadata->out_of_memory |= name == NULL;
    return name;
}

static void write_continuation(struct naming *naming, uint32_t number, struct ga_key key,
                               struct ga_spool_type *type) {
    const struct ga_clr_method_table *table = table_of(naming, key.value);
    ga_clr_class base = table->parent;
    struct continuation continuation = {.inherited = {naming, number, base, false, 0}};
    const char *name =
        key.detail == GA_NONE
            ? NULL
            : name_continuation(naming, ga_keys_get(&naming->walk->labels, key.detail).value,
                                &continuation);
    type->name = name ? name : "System.Runtime.CompilerServices.Continuation";
    type->base = number_type(naming, base);
    ga_spool_add_type(naming->out, number, type);
    write_assembly(naming, number, name ? continuation.module : table_of(naming, base)->module);
    ga_clr_for_each_slot(table, table->base_size, write_variable, &continuation);
}

static void write_type(struct naming *naming, uint32_t number, bool has_objects) {
    struct ga_key key = ga_keys_get(&naming->walk->types, number);
    struct ga_spool_type type = {.base = GA_NONE, .element = GA_NONE};
    if (key.kind == GA_CLR_KEY_GENERIC) {
        type.name = ga_clr_metadata_type(&naming->metadata, key.value, key.detail);
        if (type.name != NULL) {
            ga_spool_add_type(naming->out, number, &type);
            write_assembly(naming, number, key.value);
        }
        return;
    }
    ga_clr_class class = key.value;
    type.flags = ga_clr_is_collectible(naming->version, table_of(naming, class))
                     ? GA_SPOOL_TYPE_COLLECTIBLE
                     : 0;
    ga_clr_class element = 0;
    if (key.kind == GA_CLR_KEY_CONTINUATION) {
        write_continuation(naming, number, key, &type);
    } else if (!ga_clr_has_table(class)) {
        type.name = "(pointer)";
        ga_spool_add_type(naming->out, number, &type);
    } else if (naming->metadata.ask->array(naming->metadata.info, class, &element, &type.rank)) {
        write_array(naming, number, class, element, &type, has_objects);
    } else {
        write_class(naming, number, class, &type, has_objects);
    }
}

static bool may_continue(const struct naming *naming) {
    return !naming->metadata.out_of_memory && !atomic_load(&naming->walk->cancelled);
}

static void warn_of_gaps(const struct naming *naming) {
    if (naming->missed_delegates > 0)
        ga_spool_add_warning(naming->out,
                             "The delegates of %s types have no methods, because this runtime "
                             "stores them in an unknown way.",
                             ga_units_count(naming->missed_delegates).text);
    if (naming->missed_variables > 0)
        ga_spool_add_warning(naming->out,
                             "The variables of async methods have no names at %s awaits, because "
                             "this runtime records them in an unknown way.",
                             ga_units_count(naming->missed_variables).text);
}

bool ga_clr_name(const struct ga_clr_reflection *ask, struct ga_com *info, unsigned version,
                 struct ga_clr_registry *registry, struct ga_walk *walk,
                 struct ga_spool_writer *names, struct ga_error *error) {
    struct naming naming = {.walk = walk,
                            .out = names,
                            .version = version,
                            .registry = registry,
                            .peek.memory = registry->memory,
                            .metadata = {.ask = ask, .info = info}};
    naming.fields =
        (struct ga_clr_fields){.metadata = &naming.metadata, .structs = &naming.structs};
    uint32_t types_with_objects = ga_keys_count(&walk->types);
    if (!ga_clr_structs_index(&naming.structs, &naming.metadata, registry,
                              walk->value_limit > 0 ? GA_CLR_ALL_STRUCTS
                                                    : GA_CLR_REFERRING_STRUCTS))
        naming.metadata.out_of_memory = true;
    for (uint32_t label = 0; label < ga_keys_count(&walk->labels) && may_continue(&naming); label++)
        write_label(&naming, label);
    for (uint32_t type = 0; type < ga_keys_count(&walk->types) && may_continue(&naming); type++)
        write_type(&naming, type, type < types_with_objects);
    warn_of_gaps(&naming);
    ga_map_free(&naming.assemblies);
    ga_clr_fields_free(&naming.fields);
    ga_clr_structs_free(&naming.structs);
    ga_clr_metadata_free(&naming.metadata);
    return !naming.metadata.out_of_memory || ga_fail_memory(error);
}
