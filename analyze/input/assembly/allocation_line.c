#include "input/assembly/allocation_line.h"

#include "input/assembly/il.h"
#include "input/assembly/source_text.h"
#include "input/common/csharp.h"

/* Optimised code has no record of some statements, and of none that were inlined, so a place may
 * be a few before the right one. In bytes of IL: */
#define LOOK_AHEAD 96
#define LONGEST_INLINED 256

struct search {
    const struct ga_image *image;
    struct ga_members members;
    struct ga_text wanted; /* the type, without its arguments */
    struct ga_text name;
};

static bool makes_wanted(struct search *search, const struct ga_il_instruction *instruction) {
    if (instruction->kind != GA_IL_NEW && instruction->kind != GA_IL_NEW_ARRAY)
        return false;
    struct ga_csharp_type type = {.name =
                                      ga_members_get(&search->members, instruction->operand).type};
    struct ga_text unused = {0};
    ga_text_truncate(&search->name, 0);
    ga_csharp_type_name(&type, &search->name, &unused);
    ga_text_free(&unused);
    ga_text_add(&search->name, instruction->kind == GA_IL_NEW_ARRAY ? "[]" : "");
    /* An element that is a type parameter, or an array, has no name. */
    return *type.name == '\0'
               ? ga_ends_with(ga_text_string(&search->wanted), "[]")
               : strcmp(ga_text_string(&search->wanted), ga_text_string(&search->name)) == 0;
}

/* Sets the offset if a call is to a small method of this assembly that makes the type. */
static bool is_made_in(struct search *search, ga_token method, uint32_t *offset) {
    if (GA_TOKEN_TABLE(method) != GA_TABLE_METHOD)
        return false;
    struct ga_reader code = ga_image_il(search->image, method);
    struct ga_il_instruction instruction;
    while (code.length <= LONGEST_INLINED && ga_il_next(&code, &instruction)) {
        if (makes_wanted(search, &instruction)) {
            *offset = instruction.offset;
            return true;
        }
    }
    return false;
}

/* Moves on to the next instruction that makes the type, if one is near. */
static struct ga_il_place refine(struct search *search, struct ga_il_place place) {
    struct ga_reader code = ga_image_il(search->image, place.method);
    ga_reader_bytes(&code, place.offset);
    for (struct ga_il_instruction next;
         code.position - place.offset < LOOK_AHEAD && ga_il_next(&code, &next);) {
        ga_token callee = GA_TOKEN_TABLE(next.operand) == GA_TABLE_METHOD_SPEC
                              ? ga_metadata_cell(&search->image->metadata, next.operand, 0)
                              : next.operand;
        if (makes_wanted(search, &next))
            return (struct ga_il_place){.method = place.method, .offset = next.offset};
        uint32_t offset;
        if ((next.kind == GA_IL_CALL || next.kind == GA_IL_NEW) &&
            is_made_in(search, callee, &offset))
            return (struct ga_il_place){.method = callee, .offset = offset};
    }
    return place;
}

bool ga_allocation_line_find(const struct ga_assembly_file *files, size_t file_count,
                             struct ga_il_place place, const char *type, struct ga_names *names,
                             struct ga_allocation_line *result) {
    *result = (struct ga_allocation_line){0};
    size_t i = 0;
    while (i < file_count && memcmp(files[i].image.build, &place.build, sizeof place.build) != 0)
        i++;
    if (i == file_count || GA_TOKEN_TABLE(place.method) != GA_TABLE_METHOD)
        return true;
    struct search search = {.image = &files[i].image, .members.metadata = &files[i].image.metadata};
    ga_source_text_add_stem(&search.wanted, type);
    /* What the framework made, as it does every string, comes of a call that is at the place. */
    bool is_own = place.is_innermost && strcmp(type, "System.String") != 0;
    struct ga_il_place found = is_own ? refine(&search, place) : place;
    result->at =
        ga_source_text_locate(&files[i], &search.members, found.method, found.offset, names);
    result->is_inlined = found.method != place.method;
    bool ok = result->at.method != NULL && !search.members.failed && !search.wanted.failed &&
              !search.name.failed;
    ga_members_free(&search.members);
    ga_text_free(&search.wanted);
    ga_text_free(&search.name);
    return ok;
}
