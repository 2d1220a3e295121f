/* The encoding of signatures in metadata: ECMA-335, II.23.2. */
#ifndef GA_DOTNET_NAMES_SIGNATURE_H
#define GA_DOTNET_NAMES_SIGNATURE_H

#include "base/reader.h"

/* One, two or four bytes, highest first; the top bits say which. */
static inline uint32_t ga_clr_signature_number(struct ga_reader *signature) {
    uint32_t value = (uint32_t)ga_reader_fixed(signature, 1);
    if (value < 0x80)
        return value;
    unsigned more = value < 0xC0 ? 1 : 3;
    for (value &= 0x3F; more > 0; more--)
        value = value << 8 | (uint32_t)ga_reader_fixed(signature, 1);
    return value;
}

#endif
