/* A profile in the format of pprof: the message `Profile` of its profile.proto, in gzip. */
#include "render/text/profile.h"

#define ZLIB_CONST
#include <zlib.h>

/* The numbers of the fields, by message. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_TIME = 9,
    PROFILE_DURATION = 10,
    PROFILE_COMMENT = 13,
    VALUE_TYPE = 1,
    VALUE_UNIT = 2,
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES = 2,
    SAMPLE_LABEL = 3,
    LABEL_KEY = 1,
    LABEL_STRING = 2,
    LABEL_NUMBER = 3,
    LABEL_UNIT = 4,
    ANY_ID = 1,
    MAPPING_FILE = 5,
    MAPPING_HAS_FUNCTIONS = 7,
    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1,
    FUNCTION_NAME = 2
};

/* As Go's own profiles call them, since back ends know those. */
static const struct {
    const char *count;
    const char *value;
    const char *detail;
} words[GA_SAMPLE_KIND_COUNT] = {
    [GA_SAMPLE_ALLOC] = {"alloc_objects", "alloc_space", "type"},
    [GA_SAMPLE_LIVE] = {"inuse_objects", "inuse_space", "type"},
    [GA_SAMPLE_CPU] = {NULL, "cpu", "detail"},
    [GA_SAMPLE_WALL] = {NULL, "wall", "detail"},
    [GA_SAMPLE_EXCEPTIONS] = {NULL, "exceptions", "type"},
    [GA_SAMPLE_LOCKS] = {"contentions", "delay", "owner"},
};

/* Fields may come in any order, so a string or a function is added where it is first used. */
struct encoder {
    struct ga_text profile;
    struct ga_names names;
    struct ga_map strings;   /* by the address in `names` */
    struct ga_map functions; /* by the address of a frame's name */
};

static void put_varint(struct ga_text *out, uint64_t value) {
    char bytes[10];
    size_t length = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[length++] = (char)(value | 0x80);
    bytes[length++] = (char)value;
    ga_text_add_bytes(out, bytes, length);
}

static void put_number(struct ga_text *out, unsigned field, uint64_t value) {
    put_varint(out, (uint64_t)field << 3);
    put_varint(out, value);
}

static void put_bytes(struct ga_text *out, unsigned field, const char *bytes, size_t length) {
    put_varint(out, (uint64_t)field << 3 | 2);
    put_varint(out, length);
    ga_text_add_bytes(out, bytes, length);
}

/* Frees the message. */
static void put_message(struct ga_text *out, unsigned field, struct ga_text *message) {
    put_bytes(out, field, ga_text_string(message), message->bytes.count);
    out->failed |= message->failed;
    ga_text_free(message);
}

static uint32_t number_string(struct encoder *encoder, const char *text) {
    size_t known = encoder->strings.count;
    const char *pooled = ga_names_add(&encoder->names, text);
    uint32_t number = ga_map_number(&encoder->strings, (uintptr_t)pooled);
    encoder->profile.failed |= pooled == NULL || number == GA_NONE;
    if (number == known)
        put_bytes(&encoder->profile, PROFILE_STRING, text, strlen(text));
    return number;
}

/* A function and its one location have the same id. */
static uint64_t number_function(struct encoder *encoder, const char *name) {
    size_t known = encoder->functions.count;
    uint32_t number = ga_map_number(&encoder->functions, (uintptr_t)name);
    uint64_t id = (uint64_t)number + 1;
    encoder->profile.failed |= number == GA_NONE;
    if (number != known)
        return id;
    struct ga_text message = {0};
    struct ga_text line = {0};
    put_number(&message, ANY_ID, id);
    put_number(&message, FUNCTION_NAME, number_string(encoder, name));
    put_message(&encoder->profile, PROFILE_FUNCTION, &message);
    put_number(&line, LINE_FUNCTION, id);
    put_number(&message, ANY_ID, id);
    put_number(&message, LOCATION_MAPPING, 1);
    put_message(&message, LOCATION_LINE, &line);
    put_message(&encoder->profile, PROFILE_LOCATION, &message);
    return id;
}

static void add_sample_type(struct encoder *encoder, const char *type, const char *unit) {
    struct ga_text message = {0};
    put_number(&message, VALUE_TYPE, number_string(encoder, type));
    put_number(&message, VALUE_UNIT, number_string(encoder, unit));
    put_message(&encoder->profile, PROFILE_SAMPLE_TYPE, &message);
}

static void add_label(struct encoder *encoder, struct ga_text *sample, const char *key,
                      const char *text_or_null) {
    if (text_or_null == NULL)
        return;
    struct ga_text label = {0};
    put_number(&label, LABEL_KEY, number_string(encoder, key));
    put_number(&label, LABEL_STRING, number_string(encoder, text_or_null));
    put_message(sample, SAMPLE_LABEL, &label);
}

static void add_sample(struct encoder *encoder, const struct ga_profile *profile,
                       const struct ga_profile_sample *sum) {
    struct ga_text sample = {0};
    struct ga_text part = {0};
    const char *names[GA_STACK_DEPTH_LIMIT];
    size_t count = ga_profile_frames(profile, sum->stack, names);
    for (size_t i = 0; i < count; i++)
        put_varint(&part, number_function(encoder, names[i]));
    put_message(&sample, SAMPLE_LOCATIONS, &part);
    put_varint(&part, sum->samples);
    if (words[sum->kind].count != NULL)
        put_varint(&part, sum->count);
    put_varint(&part, sum->value);
    put_message(&sample, SAMPLE_VALUES, &part);
    add_label(encoder, &sample, "thread", sum->thread);
    add_label(encoder, &sample, "label", sum->label);
    add_label(encoder, &sample, words[sum->kind].detail, sum->detail);
    add_label(encoder, &sample, "message", sum->note);
    if (sum->kind == GA_SAMPLE_LIVE) {
        put_number(&part, LABEL_KEY, number_string(encoder, "age"));
        put_number(&part, LABEL_NUMBER, sum->age);
        put_number(&part, LABEL_UNIT, number_string(encoder, "collections"));
        put_message(&sample, SAMPLE_LABEL, &part);
    }
    put_message(&encoder->profile, PROFILE_SAMPLE, &sample);
}

static void add_comments(struct encoder *encoder, const struct ga_selection *selection) {
    struct ga_page page = {0};
    ga_render_profile_title(&page, selection);
    ga_page_end_line(&page);
    ga_render_profile_notes(&page.text, selection);
    for (char *rest = page.text.bytes.items; rest != NULL && *rest != '\0';)
        put_number(&encoder->profile, PROFILE_COMMENT, number_string(encoder, strsep(&rest, "\n")));
    encoder->profile.failed |= page.text.failed;
    ga_page_free(&page);
}

static void add_header(struct encoder *encoder, const struct ga_selection *selection) {
    const struct ga_profile *profile = selection->profile;
    number_string(encoder, "");
    /* pprof shows the last type unless it is told otherwise. */
    add_sample_type(encoder, "samples", "count");
    if (words[selection->kind].count != NULL)
        add_sample_type(encoder, words[selection->kind].count, "count");
    add_sample_type(encoder, words[selection->kind].value, ga_sample_kind_unit(selection->kind));
    put_number(&encoder->profile, PROFILE_TIME,
               (profile->unix_time_ms * 1000 - selection->duration_us) * 1000);
    put_number(&encoder->profile, PROFILE_DURATION, selection->duration_us * 1000);
    /* Without this, pprof would look for a program to take names from. */
    struct ga_text mapping = {0};
    put_number(&mapping, ANY_ID, 1);
    put_number(&mapping, MAPPING_FILE,
               number_string(encoder, profile->command ? profile->command : ""));
    put_number(&mapping, MAPPING_HAS_FUNCTIONS, 1);
    put_message(&encoder->profile, PROFILE_MAPPING, &mapping);
    add_comments(encoder, selection);
}

static bool add_packed(struct ga_text *out, const struct ga_text *plain) {
    enum {
        WINDOW_WITH_GZIP = MAX_WBITS + 16,
        MEMORY_LEVEL = 8
    };
    z_stream stream = {.next_in = (const Bytef *)ga_text_string(plain),
                       .avail_in = (uInt)plain->bytes.count};
    if (plain->failed || stream.avail_in != plain->bytes.count ||
        deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WINDOW_WITH_GZIP, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    int status = Z_OK;
    while (status == Z_OK) {
        char buffer[16384];
        stream.next_out = (Bytef *)buffer;
        stream.avail_out = sizeof buffer;
        status = deflate(&stream, Z_FINISH);
        ga_text_add_bytes(out, buffer, sizeof buffer - stream.avail_out);
    }
    deflateEnd(&stream);
    return status == Z_STREAM_END;
}

void ga_render_profile_pprof(struct ga_text *out, const struct ga_selection *selection) {
    struct encoder encoder = {0};
    ga_stack_sums sums = {0};
    bool ok = ga_stack_sums_make(selection->profile, &selection->samples, GA_BY_ORIGIN | GA_BY_AGE,
                                 &sums);
    add_header(&encoder, selection);
    for (size_t i = 0; i < sums.count; i++)
        add_sample(&encoder, selection->profile, &sums.items[i].sum);
    ok = ok && add_packed(out, &encoder.profile);
    out->failed |= !ok;
    ga_array_free(&sums);
    ga_text_free(&encoder.profile);
    ga_names_free(&encoder.names);
    ga_map_free(&encoder.strings);
    ga_map_free(&encoder.functions);
}
