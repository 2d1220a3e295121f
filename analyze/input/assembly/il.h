/* Decodes IL (ECMA-335 III), as far as following references needs. */
#ifndef GA_INPUT_ASSEMBLY_IL_H
#define GA_INPUT_ASSEMBLY_IL_H

#include "base/reader.h"

enum ga_il_kind {
    GA_IL_OTHER, /* whatever it pushes is a new value */
    GA_IL_CAST,  /* leaves the value that it pops */
    GA_IL_DUPLICATE,
    GA_IL_NULL,
    GA_IL_COMPARE,
    GA_IL_BRANCH, /* may go to the operand, or on */
    GA_IL_JUMP,   /* goes to the operand */
    GA_IL_RETURN,
    GA_IL_END, /* any other after which the next is not run */
    GA_IL_LOAD_ARGUMENT,
    GA_IL_LOAD_LOCAL,
    GA_IL_LOCAL_ADDRESS,
    GA_IL_STORE_LOCAL,
    GA_IL_LOAD_FIELD, /* these three pop an object, unless the field is static */
    GA_IL_FIELD_ADDRESS,
    GA_IL_STORE_FIELD,
    GA_IL_LOAD_ELEMENT,
    GA_IL_ELEMENT_ADDRESS,
    GA_IL_STORE_ELEMENT,
    GA_IL_LOAD_INDIRECT,
    GA_IL_STORE_INDIRECT, /* of null, if it pops only the address */
    GA_IL_METHOD_POINTER,
    GA_IL_NEW_ARRAY,
    GA_IL_CALL, /* these two also pop and push what their signature says */
    GA_IL_NEW,
};

struct ga_il_instruction {
    enum ga_il_kind kind;
    uint32_t offset;
    uint32_t operand; /* a token, a variable's number, or the offset of a branch's target */
    uint8_t pops;
    uint8_t pushes;
};

/* False at the end, and for what is no instruction, which it leaves in the reader. A switch counts
 * as going on, as compilers leave nothing on the stack across one. */
bool ga_il_next(struct ga_reader *code, struct ga_il_instruction *instruction);

#endif
