#include "render/pprof.h"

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

/* Fields may come in any order, so a string or a function is added where it is first used. */
static uint32_t number_string(struct ga_pprof *pprof, const char *text) {
    size_t known = pprof->strings.count;
    const char *pooled = ga_names_add(&pprof->names, text);
    uint32_t number = ga_map_number(&pprof->strings, (uintptr_t)pooled);
    pprof->profile.failed |= pooled == NULL || number == GA_NONE;
    if (number == known)
        put_bytes(&pprof->profile, PROFILE_STRING, text, strlen(text));
    return number;
}

/* A function and its one location have the same id. */
static uint64_t number_function(struct ga_pprof *pprof, const char *name) {
    size_t known = pprof->functions.count;
    uint32_t number = ga_map_number(&pprof->functions, (uintptr_t)name);
    uint64_t id = (uint64_t)number + 1;
    pprof->profile.failed |= number == GA_NONE;
    if (number != known)
        return id;
    struct ga_text message = {0};
    struct ga_text line = {0};
    put_number(&message, ANY_ID, id);
    put_number(&message, FUNCTION_NAME, number_string(pprof, name));
    put_message(&pprof->profile, PROFILE_FUNCTION, &message);
    put_number(&line, LINE_FUNCTION, id);
    put_number(&message, ANY_ID, id);
    put_number(&message, LOCATION_MAPPING, 1);
    put_message(&message, LOCATION_LINE, &line);
    put_message(&pprof->profile, PROFILE_LOCATION, &message);
    return id;
}

void ga_pprof_begin(struct ga_pprof *pprof, const char *program_or_null, uint64_t unix_time_us,
                    uint64_t duration_us) {
    *pprof = (struct ga_pprof){0};
    number_string(pprof, "");
    put_number(&pprof->profile, PROFILE_TIME, unix_time_us * 1000);
    put_number(&pprof->profile, PROFILE_DURATION, duration_us * 1000);
    /* Without this, pprof would look for a program to take names from. */
    struct ga_text mapping = {0};
    put_number(&mapping, ANY_ID, 1);
    put_number(&mapping, MAPPING_FILE,
               number_string(pprof, program_or_null ? program_or_null : ""));
    put_number(&mapping, MAPPING_HAS_FUNCTIONS, 1);
    put_message(&pprof->profile, PROFILE_MAPPING, &mapping);
}

void ga_pprof_add_type(struct ga_pprof *pprof, const char *type, const char *unit) {
    struct ga_text message = {0};
    put_number(&message, VALUE_TYPE, number_string(pprof, type));
    put_number(&message, VALUE_UNIT, number_string(pprof, unit));
    put_message(&pprof->profile, PROFILE_SAMPLE_TYPE, &message);
}

void ga_pprof_add_comment(struct ga_pprof *pprof, const char *text) {
    put_number(&pprof->profile, PROFILE_COMMENT, number_string(pprof, text));
}

void ga_pprof_add_label(struct ga_pprof *pprof, const char *key, const char *text_or_null) {
    if (text_or_null == NULL)
        return;
    struct ga_text label = {0};
    put_number(&label, LABEL_KEY, number_string(pprof, key));
    put_number(&label, LABEL_STRING, number_string(pprof, text_or_null));
    put_message(&pprof->labels, SAMPLE_LABEL, &label);
}

void ga_pprof_add_number_label(struct ga_pprof *pprof, const char *key, uint64_t number,
                               const char *unit) {
    struct ga_text label = {0};
    put_number(&label, LABEL_KEY, number_string(pprof, key));
    put_number(&label, LABEL_NUMBER, number);
    put_number(&label, LABEL_UNIT, number_string(pprof, unit));
    put_message(&pprof->labels, SAMPLE_LABEL, &label);
}

void ga_pprof_add_sample(struct ga_pprof *pprof, const char *const *frames, size_t frame_count,
                         const uint64_t *values, size_t value_count) {
    struct ga_text sample = pprof->labels;
    struct ga_text part = {0};
    pprof->labels = (struct ga_text){0};
    for (size_t i = 0; i < frame_count; i++)
        put_varint(&part, number_function(pprof, frames[i]));
    put_message(&sample, SAMPLE_LOCATIONS, &part);
    for (size_t i = 0; i < value_count; i++)
        put_varint(&part, values[i]);
    put_message(&sample, SAMPLE_VALUES, &part);
    put_message(&pprof->profile, PROFILE_SAMPLE, &sample);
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

void ga_pprof_finish(struct ga_pprof *pprof, struct ga_text *out) {
    if (!add_packed(out, &pprof->profile))
        out->failed = true;
    ga_text_free(&pprof->profile);
    ga_names_free(&pprof->names);
    ga_map_free(&pprof->strings);
    ga_map_free(&pprof->functions);
}
