#include "input/assembly/il.h"

#include "base/array.h"

#define SWITCH 0x45
#define TWO_BYTES 0xFE

/* In order of opcode. Those of two bytes count from 0x100. */
static const struct range {
    uint16_t first;
    uint16_t last;
    uint8_t kind;
    uint8_t operand_size;
    uint8_t pops;
    uint8_t pushes;
} ranges[] = {
    {0x00, 0x01, GA_IL_OTHER, 0, 0, 0}, /* nop, break */
    {0x02, 0x05, GA_IL_LOAD_ARGUMENT, 0, 0, 1},
    {0x06, 0x09, GA_IL_LOAD_LOCAL, 0, 0, 1},
    {0x0A, 0x0D, GA_IL_STORE_LOCAL, 0, 1, 0},
    {0x0E, 0x0F, GA_IL_LOAD_ARGUMENT, 1, 0, 1}, /* ldarg.s, ldarga.s */
    {0x10, 0x10, GA_IL_OTHER, 1, 1, 0},         /* starg.s */
    {0x11, 0x11, GA_IL_LOAD_LOCAL, 1, 0, 1},
    {0x12, 0x12, GA_IL_LOCAL_ADDRESS, 1, 0, 1},
    {0x13, 0x13, GA_IL_STORE_LOCAL, 1, 1, 0},
    {0x14, 0x14, GA_IL_NULL, 0, 0, 1},
    {0x15, 0x1E, GA_IL_OTHER, 0, 0, 1}, /* constants */
    {0x1F, 0x1F, GA_IL_OTHER, 1, 0, 1},
    {0x20, 0x20, GA_IL_OTHER, 4, 0, 1},
    {0x21, 0x21, GA_IL_OTHER, 8, 0, 1},
    {0x22, 0x22, GA_IL_OTHER, 4, 0, 1},
    {0x23, 0x23, GA_IL_OTHER, 8, 0, 1},
    {0x25, 0x25, GA_IL_DUPLICATE, 0, 1, 2},
    {0x26, 0x26, GA_IL_OTHER, 0, 1, 0}, /* pop */
    {0x27, 0x27, GA_IL_END, 4, 0, 0},   /* jmp */
    {0x28, 0x28, GA_IL_CALL, 4, 0, 0},
    {0x29, 0x29, GA_IL_CALL, 4, 1, 0}, /* calli */
    {0x2A, 0x2A, GA_IL_RETURN, 0, 1, 0},
    {0x2B, 0x2B, GA_IL_JUMP, 1, 0, 0},
    {0x2C, 0x2D, GA_IL_BRANCH, 1, 1, 0},
    {0x2E, 0x37, GA_IL_BRANCH, 1, 2, 0},
    {0x38, 0x38, GA_IL_JUMP, 4, 0, 0},
    {0x39, 0x3A, GA_IL_BRANCH, 4, 1, 0},
    {0x3B, 0x44, GA_IL_BRANCH, 4, 2, 0},
    {0x45, 0x45, GA_IL_OTHER, 4, 1, 0}, /* switch */
    {0x46, 0x4F, GA_IL_OTHER, 0, 1, 1}, /* ldind of a number */
    {0x50, 0x50, GA_IL_LOAD_INDIRECT, 0, 1, 1},
    {0x51, 0x51, GA_IL_STORE_INDIRECT, 0, 2, 0},
    {0x52, 0x57, GA_IL_OTHER, 0, 2, 0}, /* stind of a number */
    {0x58, 0x64, GA_IL_OTHER, 0, 2, 1}, /* arithmetic */
    {0x65, 0x6E, GA_IL_OTHER, 0, 1, 1}, /* neg, not, conv */
    {0x6F, 0x6F, GA_IL_CALL, 4, 0, 0},
    {0x70, 0x70, GA_IL_OTHER, 4, 2, 0}, /* cpobj */
    {0x71, 0x71, GA_IL_LOAD_INDIRECT, 4, 1, 1},
    {0x72, 0x72, GA_IL_OTHER, 4, 0, 1}, /* ldstr */
    {0x73, 0x73, GA_IL_NEW, 4, 0, 0},
    {0x74, 0x75, GA_IL_CAST, 4, 1, 1},
    {0x76, 0x76, GA_IL_OTHER, 0, 1, 1}, /* conv */
    {0x79, 0x79, GA_IL_OTHER, 4, 1, 1}, /* unbox */
    {0x7A, 0x7A, GA_IL_END, 0, 1, 0},   /* throw */
    {0x7B, 0x7B, GA_IL_LOAD_FIELD, 4, 1, 1},
    {0x7C, 0x7C, GA_IL_FIELD_ADDRESS, 4, 1, 1},
    {0x7D, 0x7D, GA_IL_STORE_FIELD, 4, 2, 0},
    {0x7E, 0x7E, GA_IL_LOAD_FIELD, 4, 0, 1},
    {0x7F, 0x7F, GA_IL_FIELD_ADDRESS, 4, 0, 1},
    {0x80, 0x80, GA_IL_STORE_FIELD, 4, 1, 0},
    {0x81, 0x81, GA_IL_STORE_INDIRECT, 4, 2, 0},
    {0x82, 0x8B, GA_IL_OTHER, 0, 1, 1}, /* conv */
    {0x8C, 0x8C, GA_IL_CAST, 4, 1, 1},  /* box */
    {0x8D, 0x8D, GA_IL_NEW_ARRAY, 4, 1, 1},
    {0x8E, 0x8E, GA_IL_OTHER, 0, 1, 1}, /* ldlen */
    {0x8F, 0x8F, GA_IL_ELEMENT_ADDRESS, 4, 2, 1},
    {0x90, 0x99, GA_IL_OTHER, 0, 2, 1}, /* ldelem of a number */
    {0x9A, 0x9A, GA_IL_LOAD_ELEMENT, 0, 2, 1},
    {0x9B, 0xA1, GA_IL_OTHER, 0, 3, 0}, /* stelem of a number */
    {0xA2, 0xA2, GA_IL_STORE_ELEMENT, 0, 3, 0},
    {0xA3, 0xA3, GA_IL_LOAD_ELEMENT, 4, 2, 1},
    {0xA4, 0xA4, GA_IL_STORE_ELEMENT, 4, 3, 0},
    {0xA5, 0xA5, GA_IL_CAST, 4, 1, 1},  /* unbox.any */
    {0xB3, 0xBA, GA_IL_OTHER, 0, 1, 1}, /* conv */
    {0xC2, 0xC2, GA_IL_OTHER, 4, 1, 1}, /* refanyval */
    {0xC3, 0xC3, GA_IL_OTHER, 0, 1, 1}, /* ckfinite */
    {0xC6, 0xC6, GA_IL_OTHER, 4, 1, 1}, /* mkrefany */
    {0xD0, 0xD0, GA_IL_OTHER, 4, 0, 1}, /* ldtoken */
    {0xD1, 0xD5, GA_IL_OTHER, 0, 1, 1}, /* conv */
    {0xD6, 0xDB, GA_IL_OTHER, 0, 2, 1}, /* arithmetic */
    {0xDC, 0xDC, GA_IL_END, 0, 0, 0},   /* endfinally */
    {0xDD, 0xDD, GA_IL_END, 4, 0, 0},   /* leave, which empties the stack */
    {0xDE, 0xDE, GA_IL_END, 1, 0, 0},
    {0xDF, 0xDF, GA_IL_OTHER, 0, 2, 0},   /* stind.i */
    {0xE0, 0xE0, GA_IL_OTHER, 0, 1, 1},   /* conv */
    {0x100, 0x100, GA_IL_OTHER, 0, 0, 1}, /* arglist */
    {0x101, 0x105, GA_IL_COMPARE, 0, 2, 1},
    {0x106, 0x106, GA_IL_METHOD_POINTER, 4, 0, 1},
    {0x107, 0x107, GA_IL_METHOD_POINTER, 4, 1, 1},
    {0x109, 0x10A, GA_IL_LOAD_ARGUMENT, 2, 0, 1},
    {0x10B, 0x10B, GA_IL_OTHER, 2, 1, 0}, /* starg */
    {0x10C, 0x10C, GA_IL_LOAD_LOCAL, 2, 0, 1},
    {0x10D, 0x10D, GA_IL_LOCAL_ADDRESS, 2, 0, 1},
    {0x10E, 0x10E, GA_IL_STORE_LOCAL, 2, 1, 0},
    {0x10F, 0x10F, GA_IL_OTHER, 0, 1, 1},          /* localloc */
    {0x111, 0x111, GA_IL_END, 0, 1, 0},            /* endfilter */
    {0x112, 0x112, GA_IL_OTHER, 1, 0, 0},          /* unaligned. */
    {0x113, 0x114, GA_IL_OTHER, 0, 0, 0},          /* volatile., tail. */
    {0x115, 0x115, GA_IL_STORE_INDIRECT, 4, 1, 0}, /* initobj */
    {0x116, 0x116, GA_IL_OTHER, 4, 0, 0},          /* constrained. */
    {0x117, 0x118, GA_IL_OTHER, 0, 3, 0},          /* cpblk, initblk */
    {0x119, 0x119, GA_IL_OTHER, 1, 0, 0},          /* no. */
    {0x11A, 0x11A, GA_IL_END, 0, 0, 0},            /* rethrow */
    {0x11C, 0x11C, GA_IL_OTHER, 4, 0, 1},          /* sizeof */
    {0x11D, 0x11D, GA_IL_OTHER, 0, 1, 1},          /* refanytype */
    {0x11E, 0x11E, GA_IL_OTHER, 0, 0, 0},          /* readonly. */
};

static int compare_with_range(const void *key, const void *item) {
    uint64_t opcode = *(const uint64_t *)key;
    const struct range *range = item;
    return (opcode > range->last) - (opcode < range->first);
}

bool ga_il_next(struct ga_reader *code, struct ga_il_instruction *instruction) {
    if (ga_reader_left(code) == 0)
        return false;
    uint32_t offset = (uint32_t)code->position;
    uint64_t opcode = ga_reader_fixed(code, 1);
    if (opcode == TWO_BYTES)
        opcode = 0x100 + ga_reader_fixed(code, 1);
    const struct range *range =
        bsearch(&opcode, ranges, GA_COUNT_OF(ranges), sizeof *ranges, compare_with_range);
    if (range == NULL) {
        ga_reader_fail(code, "an instruction is unknown");
        return false;
    }
    /* Short forms have the number of their variable in the opcode. */
    uint32_t operand = (uint32_t)(range->operand_size ? ga_reader_fixed(code, range->operand_size)
                                                      : opcode - range->first);
    if (opcode == SWITCH)
        ga_reader_bytes(code, (uint64_t)operand * 4);
    if (range->kind == GA_IL_BRANCH || range->kind == GA_IL_JUMP)
        operand += (uint32_t)code->position - (range->operand_size == 1 && operand > 127 ? 256 : 0);
    *instruction =
        (struct ga_il_instruction){range->kind, offset, operand, range->pops, range->pushes};
    return code->problem == NULL;
}
