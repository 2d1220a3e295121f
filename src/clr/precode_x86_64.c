#include "clr/precode.h"

/* FF 25 <disp32>      jmp [rip + target]
 * 4C 8B 15 <disp32>   mov r10, [rip + method] */
#define JUMP_SIZE 6
#define LOAD_SIZE 7

ga_clr_function ga_clr_precode_function(struct ga_peek *peek, uint64_t code) {
    if ((ga_peek_u32(peek, code) & 0xFFFF) != 0x25FF ||
        (ga_peek_u32(peek, code + JUMP_SIZE) & 0xFFFFFF) != 0x158B4C)
        return 0;
    int32_t displacement = (int32_t)ga_peek_u32(peek, code + JUMP_SIZE + 3);
    return ga_peek_word(peek, code + JUMP_SIZE + LOAD_SIZE + (uint64_t)(int64_t)displacement);
}
