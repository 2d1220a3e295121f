#include "input/spool/records.h"

#include "base/unicode.h"
#include "input/common/encoding.h"

#include <string.h>
#include <sys/mman.h>

#define ADDRESS_LIMIT ((uint64_t)1 << 62)
#define NUMBER_LIMIT ((uint64_t)1 << 24)

const char ga_spool_too_large[] =
    "it has more than the limit of 4,000,000,000 objects or references";

struct parser {
    struct ga_reader *reader;
    struct ga_spool_records *records;
    struct ga_heap *heap;
    bool out_of_memory;
    bool has_objects;
};

#define PUSH(parser, array, ...) ((parser)->out_of_memory |= !ga_array_push(array, __VA_ARGS__))

static uint64_t read_number(struct parser *parser) {
    return ga_reader_varint(parser->reader);
}

static uint32_t read_below(struct parser *parser, uint64_t limit) {
    return (uint32_t)ga_reader_varint_below(parser->reader, limit, "a value is out of range");
}

static uint64_t read_address(struct parser *parser) {
    return ga_reader_varint_below(parser->reader, ADDRESS_LIMIT,
                                  "an address or a size is too large");
}

static const char *read_text(struct parser *parser) {
    size_t length;
    const char *bytes = ga_encoding_read_text(parser->reader, &length);
    char text[3 * GA_SPOOL_TEXT_MAX + 1];
    ga_unicode_repair(bytes, length, text);
    const char *pooled = ga_names_add(&parser->heap->names, text);
    parser->out_of_memory |= pooled == NULL;
    return pooled ? pooled : "";
}

static const char *read_optional_text(struct parser *parser) {
    const char *text = read_text(parser);
    return *text ? text : NULL;
}

/* Numbers are given out in order, so a file cannot have more of them than it has bytes. */
static bool check_number(struct parser *parser, uint64_t number) {
    if (number >= NUMBER_LIMIT)
        ga_reader_fail(parser->reader, "it has more than the limit of 16,777,216 types or names");
    else if (number >= parser->reader->length)
        ga_reader_fail(parser->reader, "a type or a name has a number that is too large");
    return parser->reader->problem == NULL;
}

/* These two give GA_NONE after any failure. */
static uint32_t use_type(struct parser *parser, uint64_t number) {
    struct ga_spool_records *records = parser->records;
    while (number >= records->types.count && check_number(parser, number) && !parser->out_of_memory)
        PUSH(parser, &records->types,
             (struct ga_type_record){.facts = {.base = GA_NONE, .element = GA_NONE}});
    return number < records->types.count ? (uint32_t)number : GA_NONE;
}

static uint32_t use_label(struct parser *parser, uint64_t number) {
    struct ga_spool_records *records = parser->records;
    while (number >= records->labels.count && check_number(parser, number) &&
           !parser->out_of_memory)
        PUSH(parser, &records->labels, (struct ga_label_record){.type = GA_NONE});
    return number < records->labels.count ? (uint32_t)number : GA_NONE;
}

static uint32_t read_type(struct parser *parser) {
    return use_type(parser, read_number(parser));
}

static uint32_t read_optional(struct parser *parser, uint32_t (*use)(struct parser *, uint64_t)) {
    uint64_t number = read_number(parser);
    return number == 0 ? GA_NONE : use(parser, number - 1);
}

static void parse_capture(struct parser *parser) {
    struct ga_capture_info *capture = &parser->heap->capture;
    capture->pid = read_number(parser);
    capture->unix_time_ms = read_number(parser);
    capture->collection = read_number(parser);
    capture->gen = read_below(parser, GA_GEN_OLDEST + 1);
    capture->promoted_bytes = read_number(parser);
    capture->trigger = read_below(parser, GA_TRIGGER_KIND_COUNT);
    parser->records->syntax = read_below(parser, GA_SPOOL_SYNTAX_CLR + 1);
    parser->heap->runtime =
        parser->records->syntax == GA_SPOOL_SYNTAX_PLAIN ? GA_RUNTIME_EMBEDDED : GA_RUNTIME_DOTNET;
    capture->runtime = read_text(parser);
    capture->gc_mode = read_optional_text(parser);
    capture->command = read_optional_text(parser);
    capture->trigger_text = read_optional_text(parser);
    capture->pause_us = GA_UNKNOWN;
    capture->capture_us = GA_UNKNOWN;
    capture->usage = GA_USAGE_UNKNOWN;
}

static void parse_pause(struct parser *parser) {
    parser->heap->capture.pause_us = read_number(parser);
    parser->heap->capture.capture_us = read_number(parser);
}

static void parse_collection(struct parser *parser) {
    struct ga_collection collection;
    uint64_t members[sizeof collection / sizeof(uint64_t)];
    uint32_t count = read_below(parser, GA_COUNT_OF(members) + 1);
    for (uint32_t i = 0; i < GA_COUNT_OF(members); i++)
        members[i] = i < count ? read_number(parser) - 1 : GA_UNKNOWN;
    memcpy(&collection, members, sizeof collection);
    if (collection.number >= ADDRESS_LIMIT)
        ga_reader_fail(parser->reader, "a collection has no number");
    PUSH(parser, &parser->heap->collections, collection);
}

static void parse_region(struct parser *parser) {
    ga_region_list *list = &parser->records->regions[read_below(parser, 2)];
    struct ga_spool_region region = {.start = read_address(parser)};
    region.length = read_address(parser);
    region.gen = read_below(parser, GA_GEN_OLDEST + 1);
    region.space = read_below(parser, GA_SPACE_COUNT);
    PUSH(parser, list, region);
}

static void parse_survivors(struct parser *parser) {
    struct ga_spool_survivors run = {.old_start = read_address(parser)};
    run.new_start = read_address(parser);
    run.length = read_address(parser);
    PUSH(parser, &parser->records->survivors, run);
}

static void parse_root(struct parser *parser) {
    struct ga_root_record root = {.kind = read_below(parser, GA_ROOT_KIND_COUNT)};
    root.address = read_number(parser);
    root.label = read_optional(parser, use_label);
    PUSH(parser, &parser->records->roots, root);
}

static void parse_stack_word(struct parser *parser) {
    struct ga_root_record word = {.kind = GA_ROOT_STACK, .address = read_number(parser)};
    word.label = read_optional(parser, use_label);
    PUSH(parser, &parser->records->stack_words, word);
}

static void parse_dependent(struct parser *parser) {
    struct ga_dependent_record dependent = {.key = read_number(parser)};
    dependent.value = read_number(parser);
    PUSH(parser, &parser->records->dependents, dependent);
}

static void parse_static(struct parser *parser) {
    struct ga_root_record slot = {.address = read_number(parser)};
    slot.label = use_label(parser, read_number(parser));
    slot.kind = read_below(parser, GA_ROOT_THREAD_STATIC + 1);
    slot.rooted = read_below(parser, 2);
    PUSH(parser, &parser->records->statics, slot);
}

static void parse_loader(struct parser *parser) {
    uint32_t type = read_type(parser);
    uint64_t address = read_number(parser);
    if (type != GA_NONE)
        parser->records->types.items[type].loader = address;
}

/* For what is rare in the loop below, which works on a copy of the reader. */
static bool admit_object(struct parser *parser, bool is_possible, uint64_t type, uint64_t label) {
    if (!is_possible)
        ga_reader_fail(parser->reader, "an object has an impossible address or size");
    return use_type(parser, type) != GA_NONE &&
           (label == GA_UNKNOWN || use_label(parser, label) != GA_NONE) &&
           parser->reader->problem == NULL;
}

static void parse_objects(struct parser *parser) {
    struct ga_spool_records *records = parser->records;
    if (parser->has_objects)
        ga_reader_fail(parser->reader, "it has two lists of objects");
    parser->has_objects = true;
    records->objects = *parser->reader;
    struct ga_object_cursor cursor = ga_object_cursor_start(records);
    bool is_too_large = false;
    for (uint64_t end = 0; !is_too_large && ga_object_cursor_next(&cursor);
         end = cursor.address + cursor.size) {
        bool is_possible = cursor.address >= end &&
                           (cursor.address | cursor.size) < ADDRESS_LIMIT && cursor.size > 0;
        if (!is_possible || cursor.type >= records->types.count || cursor.label != GA_UNKNOWN) {
            *parser->reader = cursor.reader;
            if (!admit_object(parser, is_possible, cursor.type, cursor.label))
                return;
        }
        if (!ga_addresses_add(&parser->heap->addresses, cursor.address)) {
            parser->out_of_memory = true;
            return;
        }
        records->types.items[cursor.type].object_count++;
        records->object_count++;
        records->ref_count += ga_object_cursor_skip_refs(&cursor);
        is_too_large =
            records->object_count > GA_SPOOL_COUNT_MAX || records->ref_count > GA_SPOOL_COUNT_MAX;
    }
    *parser->reader = cursor.reader;
    if (is_too_large)
        ga_reader_fail(parser->reader, ga_spool_too_large);
}

static void parse_type(struct parser *parser) {
    struct ga_spool_records *records = parser->records;
    uint32_t number = read_type(parser);
    struct ga_spool_type type = {.flags = read_below(parser, UINT32_MAX)};
    type.base = read_optional(parser, use_type);
    type.element = read_optional(parser, use_type);
    type.rank = read_below(parser, 33);
    type.element_size = read_below(parser, UINT32_MAX);
    type.element_refs = read_below(parser, UINT32_MAX);
    type.data_offset = read_below(parser, UINT32_MAX);
    type.header_size = read_below(parser, UINT32_MAX);
    type.name = read_text(parser);
    type.sample_method = read_optional_text(parser);
    type.argument_count =
        (uint32_t)ga_reader_varint_below(parser->reader, GA_SPOOL_TYPE_ARGUMENTS_MAX + 1,
                                         "a type has more than the limit of 256 type arguments");
    size_t first_argument = records->arguments.count;
    for (uint32_t i = 0; i < type.argument_count; i++) {
        uint32_t argument = read_type(parser);
        PUSH(parser, &records->arguments, argument);
    }
    if (number != GA_NONE) {
        records->types.items[number].facts = type;
        records->types.items[number].first_argument = first_argument;
    }
}

static void parse_place(struct parser *parser, enum ga_primitive primitive) {
    struct ga_spool_records *records = parser->records;
    struct ga_field_record field = {
        .type = read_type(parser), .first_name = records->path_names.count, .primitive = primitive};
    field.offset = read_address(parser);
    field.owner = read_type(parser);
    field.leaf_owner = read_type(parser);
    field.depth =
        (uint32_t)ga_reader_varint_below(parser->reader, GA_SPOOL_PATH_MAX + 1,
                                         "a field is nested in more than the limit of 32 structs");
    if (field.depth == 0 && primitive == GA_PRIMITIVE_COUNT)
        ga_reader_fail(parser->reader, "a field has no name");
    for (uint32_t i = 0; i < field.depth; i++) {
        const char *name = read_text(parser);
        PUSH(parser, &records->path_names, name);
    }
    PUSH(parser, &records->fields, field);
}

static void parse_field(struct parser *parser) {
    parse_place(parser, GA_PRIMITIVE_COUNT);
}

static void parse_primitive(struct parser *parser) {
    parse_place(parser, read_below(parser, GA_PRIMITIVE_COUNT));
}

static void parse_contents(struct parser *parser) {
    struct ga_reader *reader = parser->reader;
    struct ga_values *values = &parser->heap->values;
    size_t start = reader->position;
    for (uint32_t length; (length = read_below(parser, GA_SPOOL_CONTENTS_MAX + 1)) != 0;) {
        read_number(parser);
        ga_reader_bytes(reader, length);
    }
    size_t size = reader->position - start;
    values->left_out = read_below(parser, UINT32_MAX);
    if (parser->records->for_census || reader->problem != NULL)
        return;
    values->are_kept = ga_array_reserve(&values->contents, size);
    parser->out_of_memory |= !values->are_kept;
    if (values->are_kept)
        memcpy(values->contents.items, reader->bytes + start, values->contents.count = size);
}

static void parse_label(struct parser *parser) {
    uint32_t number = use_label(parser, read_number(parser));
    struct ga_label_record label = {.type = read_optional(parser, use_type)};
    label.kind = read_below(parser, GA_SPOOL_LABEL_FIELD + 1);
    label.name = read_text(parser);
    if (number != GA_NONE)
        parser->records->labels.items[number] = label;
}

static void parse_assembly(struct parser *parser) {
    struct ga_spool_records *records = parser->records;
    uint32_t type = read_type(parser);
    uint32_t number = read_below(parser, records->assemblies.count + 1);
    if (number == records->assemblies.count) {
        const char *path = read_text(parser);
        PUSH(parser, &records->assemblies, path);
    }
    if (type != GA_NONE)
        records->types.items[type].assembly = number + 1;
}

static void parse_loaded_assembly(struct parser *parser) {
    struct ga_loaded_assembly loaded = {0};
    for (size_t half = 0; half < 2; half++)
        memcpy(loaded.build + half * sizeof(uint64_t), &(uint64_t){read_number(parser)},
               sizeof(uint64_t));
    loaded.path = read_text(parser);
    PUSH(parser, &parser->heap->loaded, loaded);
}

static void parse_made_at(struct parser *parser) {
    struct ga_heap *heap = parser->heap;
    uint64_t id = read_number(parser);
    struct ga_il_place place = {.build = read_number(parser)};
    place.method = read_below(parser, UINT32_MAX);
    place.offset = read_below(parser, UINT32_MAX);
    place.is_innermost = read_below(parser, 2);
    parser->out_of_memory |=
        !ga_array_push(&heap->made_at, place) ||
        !ga_map_put(&heap->made_at_numbers, id, (uint32_t)heap->made_at.count - 1);
}

static void parse_executable(struct parser *parser) {
    parser->heap->executable = read_optional_text(parser);
}

static void parse_deps(struct parser *parser) {
    parser->records->deps_length = read_number(parser);
    parser->records->deps = ga_reader_bytes(parser->reader, parser->records->deps_length);
}

static void parse_mine(struct parser *parser) {
    parser->heap->mine = read_optional_text(parser);
}

static void parse_profile(struct parser *parser) {
    parser->records->profile_length = read_number(parser);
    parser->records->profile = ga_reader_bytes(parser->reader, parser->records->profile_length);
}

static void parse_tracked(struct parser *parser) {
    struct ga_tracked_record tracked = {.id = read_number(parser)};
    tracked.address = read_number(parser);
    PUSH(parser, &parser->records->tracked, tracked);
}

static void parse_usage(struct parser *parser) {
    struct ga_usage *usage = &parser->heap->capture.usage;
    usage->allocated_bytes = read_number(parser) - 1;
    usage->cgroup_limit = read_number(parser) - 1;
    usage->cgroup_room = read_number(parser) - 1;
    usage->heap_limit = read_number(parser) - 1;
}

static void parse_fill(struct parser *parser) {
    struct ga_fill_record fill = {.address = read_number(parser)};
    fill.elements = read_below(parser, UINT32_MAX);
    fill.is_exact = read_below(parser, 2);
    PUSH(parser, &parser->records->fills, fill);
}

static uint64_t read_figure(struct parser *parser) {
    return ga_reader_varint_below(parser->reader, GA_ACCOUNT_LIMIT_OF_FIGURES,
                                  "a figure is too large");
}

static void parse_account(struct parser *parser) {
    struct ga_account account = ga_encoding_read_account(parser->reader);
    account.name = read_optional_text(parser);
    PUSH(parser, &parser->heap->accounts, account);
}

static void parse_charge(struct parser *parser) {
    struct ga_spool_records *records = parser->records;
    struct ga_charge_record record = {.charge.kind = read_below(parser, GA_CHARGE_KIND_COUNT)};
    record.address =
        records->charges.count ? records->charges.items[records->charges.count - 1].address : 0;
    record.address += ga_spool_unzigzag(read_number(parser));
    record.charge.key = record.address + ga_spool_unzigzag(read_number(parser));
    record.charge.amount = read_figure(parser);
    PUSH(parser, &records->charges, record);
}

static void parse_thread(struct parser *parser) {
    struct ga_thread_record thread = {.stack_bytes = read_figure(parser)};
    thread.count = read_below(parser, GA_SPOOL_THREAD_METHODS_MAX + 1);
    for (uint32_t i = 0; i < thread.count; i++)
        thread.labels[i] = use_label(parser, read_number(parser));
    PUSH(parser, &parser->records->threads, thread);
}

static void parse_module(struct parser *parser) {
    struct ga_spool_module module = {.start = read_address(parser)};
    module.length = read_address(parser);
    module.bias = read_number(parser);
    module.file_size = read_number(parser);
    module.file_time_ns = read_number(parser);
    module.path = read_text(parser);
    module.build_id = read_text(parser);
    PUSH(parser, &parser->records->modules, module);
}

static void parse_c_type(struct parser *parser) {
    uint32_t number = read_type(parser);
    if (number == GA_NONE)
        return;
    struct ga_type_record *type = &parser->records->types.items[number];
    type->named_at = read_number(parser);
    type->host_address = read_number(parser);
    type->object_size = read_number(parser);
    type->c_name = read_optional_text(parser);
}

static void parse_address(struct parser *parser) {
    uint32_t number = use_label(parser, read_number(parser));
    struct ga_label_record label = {.type = GA_NONE};
    label.kind = read_below(parser, GA_SPOOL_LABEL_FIELD + 1);
    label.address = read_number(parser);
    if (number != GA_NONE)
        parser->records->labels.items[number] = label;
}

static void parse_debug_folder(struct parser *parser) {
    parser->records->debug_folder = read_optional_text(parser);
}

static void parse_warning(struct parser *parser) {
    const char *text = read_text(parser);
    parser->out_of_memory |= !ga_heap_add_warning(parser->heap, GA_WARNING_NOTE, text);
}

static void parse_end(struct parser *parser) {
    parser->records->named = read_below(parser, 2);
    if (!parser->has_objects)
        ga_reader_fail(parser->reader, "it has no list of objects");
    if (ga_reader_left(parser->reader) > 0)
        ga_reader_fail(parser->reader, "there is data after its end");
}

bool ga_spool_records_parse(struct ga_reader *reader, struct ga_spool_records *records,
                            struct ga_heap *heap) {
    static void (*const parsers[])(struct parser *) = {
        [GA_SPOOL_END] = parse_end,
        [GA_SPOOL_PAUSE] = parse_pause,
        [GA_SPOOL_COLLECTION] = parse_collection,
        [GA_SPOOL_REGION] = parse_region,
        [GA_SPOOL_SURVIVORS] = parse_survivors,
        [GA_SPOOL_ROOT] = parse_root,
        [GA_SPOOL_STACK_WORD] = parse_stack_word,
        [GA_SPOOL_DEPENDENT] = parse_dependent,
        [GA_SPOOL_STATIC] = parse_static,
        [GA_SPOOL_LOADER] = parse_loader,
        [GA_SPOOL_OBJECTS] = parse_objects,
        [GA_SPOOL_TYPE] = parse_type,
        [GA_SPOOL_FIELD] = parse_field,
        [GA_SPOOL_LABEL] = parse_label,
        [GA_SPOOL_WARNING] = parse_warning,
        [GA_SPOOL_ASSEMBLY] = parse_assembly,
        [GA_SPOOL_DEPS] = parse_deps,
        [GA_SPOOL_MINE] = parse_mine,
        [GA_SPOOL_PROFILE] = parse_profile,
        [GA_SPOOL_TRACKED] = parse_tracked,
        [GA_SPOOL_USAGE] = parse_usage,
        [GA_SPOOL_FILL] = parse_fill,
        [GA_SPOOL_ACCOUNT] = parse_account,
        [GA_SPOOL_CHARGE] = parse_charge,
        [GA_SPOOL_THREAD] = parse_thread,
        [GA_SPOOL_CONTENTS] = parse_contents,
        [GA_SPOOL_PRIMITIVE] = parse_primitive,
        [GA_SPOOL_MODULE] = parse_module,
        [GA_SPOOL_C_TYPE] = parse_c_type,
        [GA_SPOOL_ADDRESS] = parse_address,
        [GA_SPOOL_DEBUG_FOLDER] = parse_debug_folder,
        [GA_SPOOL_LOADED_ASSEMBLY] = parse_loaded_assembly,
        [GA_SPOOL_EXECUTABLE] = parse_executable,
        [GA_SPOOL_MADE_AT] = parse_made_at,
    };
    struct parser parser = {reader, records, heap, false, false};
    if (ga_reader_varint(reader) != GA_SPOOL_CAPTURE)
        ga_reader_fail(reader, "it does not start by describing its capture");
    parse_capture(&parser);
    for (uint64_t kind = 0;
         kind != GA_SPOOL_END && reader->problem == NULL && !parser.out_of_memory;) {
        kind = ga_reader_varint(reader);
        if (kind < GA_COUNT_OF(parsers) && parsers[kind] != NULL)
            parsers[kind](&parser);
        else
            ga_reader_fail(reader, "a record is of an unknown kind");
    }
    return !parser.out_of_memory;
}

void ga_spool_records_free(struct ga_spool_records *records) {
    ga_array_free(&records->types);
    ga_array_free(&records->arguments);
    ga_array_free(&records->fields);
    ga_array_free(&records->path_names);
    ga_array_free(&records->labels);
    ga_array_free(&records->regions[0]);
    ga_array_free(&records->regions[1]);
    ga_array_free(&records->survivors);
    ga_array_free(&records->roots);
    ga_array_free(&records->stack_words);
    ga_array_free(&records->statics);
    ga_array_free(&records->dependents);
    ga_array_free(&records->tracked);
    ga_array_free(&records->fills);
    ga_array_free(&records->charges);
    ga_array_free(&records->threads);
    ga_array_free(&records->modules);
    ga_array_free(&records->assemblies);
}

void ga_object_cursor_release(const uint8_t *bytes, size_t offset) {
    madvise((void *)bytes, offset / GA_CURSOR_RELEASE_STEP * GA_CURSOR_RELEASE_STEP, MADV_DONTNEED);
}
