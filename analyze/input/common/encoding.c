#include "input/common/encoding.h"

#include <inttypes.h>
#include <string.h>

bool ga_encoding_has_magic(const struct ga_input_file *file, const char *magic) {
    size_t length = file->length < strlen(magic) ? file->length : strlen(magic);
    return length == 0 || memcmp(file->bytes, magic, length) == 0;
}

bool ga_encoding_begin(const struct ga_input_file *file, const char *magic, uint64_t newest,
                       struct ga_reader *reader, struct ga_error *error) {
    *reader = ga_reader_over(file->bytes, file->length);
    ga_reader_bytes(reader, strlen(magic));
    uint64_t version = ga_reader_varint(reader);
    if (version > newest)
        return ga_fail(error,
                       "%s has format %" PRIu64 ", from a newer genaware; upgrade to read it",
                       file->path, version);
    if (version == 0)
        ga_reader_fail(reader, "it has no format number");
    return true;
}

bool ga_encoding_check(const struct ga_input_file *file, const struct ga_reader *reader,
                       const char *contents, struct ga_error *error) {
    if (reader->problem == ga_reader_truncated)
        return ga_fail(error, "%s is truncated: it ends at byte %zu, in the middle of the %s",
                       file->path, file->length, contents);
    if (reader->problem != NULL)
        return ga_fail(error, "%s is damaged at byte %zu: %s", file->path, reader->problem_offset,
                       reader->problem);
    return true;
}

const char *ga_encoding_read_text(struct ga_reader *reader, size_t *length) {
    *length = ga_reader_varint_below(reader, GA_SPOOL_TEXT_MAX + 1,
                                     "a name is longer than the limit of 4,096 bytes");
    const uint8_t *bytes = ga_reader_bytes(reader, *length);
    if (bytes != NULL)
        return (const char *)bytes;
    *length = 0;
    return "";
}

struct ga_account ga_encoding_read_account(struct ga_reader *reader) {
    static const char problem[] = "an account is of an unknown kind, or too large";
    struct ga_account account = {
        .kind = ga_reader_varint_below(reader, GA_ACCOUNT_KIND_COUNT, problem)};
    account.item = (unsigned)ga_reader_varint_below(reader, GA_PART_COUNT, problem);
    account.count = ga_reader_varint_below(reader, GA_ACCOUNT_LIMIT_OF_FIGURES, problem);
    account.value = ga_reader_varint_below(reader, GA_ACCOUNT_LIMIT_OF_FIGURES, problem);
    if (ga_account_item_name(account.kind, account.item) == NULL)
        ga_reader_fail(reader, problem);
    return account;
}
