#include "input/dwarf/path.h"

#include "base/array.h"

/* Only damaged debug information, in which a type contains itself, gets near these. */
#define DEPTH_MAX 64
#define STEPS_MAX 1000000

#define MATCHES_MAX 6

/* How likely a scalar is to hold a reference. */
enum fitness {
    FIT_NONE,
    FIT_INTEGER,
    FIT_POINTER
};

/* A type that contains the offset, and the way to it. */
struct level {
    Dwarf_Die type;  /* peeled */
    Dwarf_Die child; /* the next member to look at */
    bool has_child;
    bool is_last; /* nothing follows it in the object */
    bool in_union;
    uint64_t offset;
    size_t name_length;
    bool has_member;
    Dwarf_Die member;
};

struct search {
    uint64_t offset;
    struct ga_dwarf_path *path;
    struct level levels[DEPTH_MAX];
    size_t depth;
    struct ga_text name;
    enum fitness best;
    struct ga_text matches[MATCHES_MAX];
    size_t match_count; /* may be larger than the array */
};

static bool is_pointer_sized_typedef(Dwarf_Die type) {
    for (int depth = 0; depth < DEPTH_MAX; depth++) {
        const char *name = dwarf_diename(&type);
        if (name != NULL && ga_ends_with(name, "intptr_t"))
            return true;
        if (!ga_dwarf_entry_type(&type, &type))
            break;
    }
    return false;
}

static enum fitness fitness_of(Dwarf_Die *written, Dwarf_Die *type) {
    Dwarf_Die target;
    int tag = dwarf_tag(type);
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type) {
        bool is_code = ga_dwarf_entry_type(type, &target) && ga_dwarf_entry_peel(&target) &&
                       dwarf_tag(&target) == DW_TAG_subroutine_type;
        return is_code ? FIT_INTEGER : FIT_POINTER;
    }
    /* A compressed reference has four bytes, and a boxed one may be declared as a double. */
    if (tag != DW_TAG_base_type || ga_dwarf_entry_size(type) < 4)
        return FIT_NONE;
    return is_pointer_sized_typedef(*written) ? FIT_POINTER : FIT_INTEGER;
}

static void add_match(struct search *search, const struct level *level, enum fitness fitness) {
    if (fitness == FIT_NONE || fitness < search->best)
        return;
    if (fitness > search->best) {
        search->best = fitness;
        search->match_count = 0;
        search->path->has_member = level->has_member;
        search->path->member = level->member;
    }
    if (search->match_count < MATCHES_MAX) {
        struct ga_text *match = &search->matches[search->match_count];
        ga_text_truncate(match, 0);
        ga_text_add(match, ga_text_string(&search->name));
    }
    search->match_count++;
}

/* Moves from an array to its element. False if the offset is not in the array. */
static bool enter_array(struct search *search, struct level *level, Dwarf_Die *element) {
    uint64_t size = ga_dwarf_entry_size(&level->type);
    if (!ga_dwarf_entry_type(&level->type, element))
        return false;
    uint64_t stride = ga_dwarf_entry_size(element);
    bool is_flexible = level->is_last && size <= stride;
    if (stride == 0 || (level->offset >= size && !is_flexible))
        return false;
    Dwarf_Die dimension;
    int status = dwarf_child(&level->type, &dimension);
    for (int count = 0; status == 0 && count < DEPTH_MAX; count++) {
        ga_text_add(&search->name, "[]");
        status = dwarf_siblingof(&dimension, &dimension);
    }
    /* Another member of a union may name some of the elements and not the others. */
    if (!level->in_union && search->path->run.stride == 0) {
        uint64_t start = search->offset - level->offset;
        search->path->run = (struct ga_dwarf_run){start + level->offset % stride,
                                                  is_flexible ? UINT64_MAX : start + size, stride};
    }
    level->offset %= stride;
    level->is_last = false;
    return true;
}

/* Goes through arrays, to a scalar or to a type whose members are still to be searched. */
static void enter(struct search *search, struct level level, Dwarf_Die written) {
    for (int depth = 0; depth < DEPTH_MAX; depth++) {
        level.type = written;
        if (!ga_dwarf_entry_peel(&level.type))
            return;
        if (dwarf_tag(&level.type) != DW_TAG_array_type)
            break;
        if (!enter_array(search, &level, &written))
            return;
    }
    if (!ga_dwarf_entry_has_members(&level.type)) {
        add_match(search, &level, level.offset == 0 ? fitness_of(&written, &level.type) : FIT_NONE);
    } else if (search->depth < DEPTH_MAX &&
               (level.is_last || level.offset < ga_dwarf_entry_size(&level.type))) {
        level.has_child = dwarf_child(&level.type, &level.child) == 0;
        level.in_union |= dwarf_tag(&level.type) == DW_TAG_union_type;
        level.name_length = search->name.bytes.count;
        search->levels[search->depth++] = level;
    }
}

static bool has_later_member(const struct level *level) {
    Dwarf_Die child = level->child;
    uint64_t offset;
    for (bool more = level->has_child; more; more = dwarf_siblingof(&child, &child) == 0) {
        if (ga_dwarf_entry_offset(&child, &offset) || dwarf_hasattr(&child, DW_AT_bit_size))
            return true;
    }
    return false;
}

static void try_next_member(struct search *search) {
    struct level *level = &search->levels[search->depth - 1];
    if (!level->has_child) {
        search->depth--;
        return;
    }
    Dwarf_Die member = level->child;
    Dwarf_Die type;
    uint64_t start;
    level->has_child = dwarf_siblingof(&member, &level->child) == 0;
    if (!ga_dwarf_entry_offset(&member, &start) || start > level->offset ||
        !ga_dwarf_entry_type(&member, &type))
        return;
    struct level inner = *level;
    inner.offset -= start;
    inner.is_last &= dwarf_tag(&level->type) == DW_TAG_union_type || !has_later_member(level);
    ga_text_truncate(&search->name, level->name_length);
    const char *name = dwarf_diename(&member);
    if (name != NULL) {
        ga_text_format(&search->name, ".%s", name);
        inner.member = inner.has_member ? inner.member : member;
        inner.has_member = true;
    }
    enter(search, inner, type);
}

/* The length of what all matches start with, up to a dot. */
static size_t shared_length(const struct search *search, size_t count) {
    const char *first = ga_text_string(&search->matches[0]);
    size_t shared = 0;
    for (size_t at = 0; first[at] != '\0'; at++) {
        for (size_t i = 1; i < count; i++) {
            if (ga_text_string(&search->matches[i])[at] != first[at])
                return shared;
        }
        shared = first[at] == '.' ? at + 1 : shared;
    }
    return shared;
}

static void write_matches(const struct search *search, struct ga_text *name) {
    const char *first = ga_text_string(&search->matches[0]);
    if (search->match_count == 1) {
        ga_text_add(name, first);
        return;
    }
    size_t count = search->match_count < MATCHES_MAX ? search->match_count : MATCHES_MAX;
    size_t shared = shared_length(search, count);
    ga_text_add_bytes(name, first, shared);
    for (size_t i = 0; i < count; i++)
        ga_text_format(name, "%c%s", i ? '|' : '{', ga_text_string(&search->matches[i]) + shared);
    ga_text_add(name, count < search->match_count ? "|...}" : "}");
}

bool ga_dwarf_path_find(Dwarf_Die *type, uint64_t offset, struct ga_dwarf_path *path) {
    *path = (struct ga_dwarf_path){0};
    struct search search = {.offset = offset, .path = path};
    enter(&search, (struct level){.is_last = true, .offset = offset}, *type);
    for (size_t steps = 0; search.depth > 0 && steps < STEPS_MAX; steps++)
        try_next_member(&search);
    bool found = search.match_count > 0 && search.depth == 0;
    if (found)
        write_matches(&search, &path->name);
    path->name.failed |= search.name.failed;
    ga_text_free(&search.name);
    for (size_t i = 0; i < GA_COUNT_OF(search.matches); i++) {
        path->name.failed |= search.matches[i].failed;
        ga_text_free(&search.matches[i]);
    }
    return found;
}
