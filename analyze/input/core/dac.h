/* The runtime's debugging library, the DAC, over a core's memory. It crashes and hangs on damaged
 * input and cannot be unloaded, so it belongs in a child process. Slots and structures are those of
 * sospriv.idl and dacprivate.h in dotnet/runtime, which never change. */
#ifndef GA_INPUT_CORE_DAC_H
#define GA_INPUT_CORE_DAC_H

#include "base/pages.h"
#include "dotnet/com.h"
#include "input/core/memory.h"

struct ga_dac {
    struct ga_com target; /* what the DAC reads through; the next two are parts of it */
    struct ga_com locator;
    const struct ga_core_memory *memory;
    struct ga_com *sos;         /* ISOSDacInterface */
    struct ga_com *generations; /* ISOSDacInterface8 */
};

/* It must stay where it is. */
bool ga_dac_open(struct ga_dac *dac, const struct ga_core_memory *memory, struct ga_error *error);

/* Most calls fill a structure, about something at an address or about the process. */
static inline bool ga_dac_describe(const struct ga_dac *dac, unsigned slot, uint64_t address,
                                   void *result) {
    return GA_COM_METHOD(dac->sos, slot, uint64_t, void *)(dac->sos, address, result) >= 0;
}

static inline bool ga_dac_get(const struct ga_dac *dac, unsigned slot, void *result) {
    return GA_COM_METHOD(dac->sos, slot, void *)(dac->sos, result) >= 0;
}

/* Others give a text, of which this keeps the start. It is empty on failure. */
#define GA_DAC_TEXT_SIZE (3 * 1024 + 1)
void ga_dac_text(const struct ga_dac *dac, unsigned slot, uint64_t address,
                 char text[GA_DAC_TEXT_SIZE]);

/* As "System.Collections.Generic.List`1[[System.__Canon, System.Private.CoreLib]]". */
void ga_dac_class_name(const struct ga_dac *dac, uint64_t class, char name[GA_DAC_TEXT_SIZE]);

/* The method that has this code, or 0. */
uint64_t ga_dac_function_at(const struct ga_dac *dac, uint64_t address);

/* Appends the address of each module, in the order of loading. */
bool ga_dac_list_modules(const struct ga_dac *dac, struct ga_pages *modules);

struct ga_dac_thread {
    uint64_t address;
    uint32_t os_id;            /* 0 before it starts and after it ends */
    uint64_t allocation_start; /* of the space that it has yet to fill with objects, or 0 */
    uint64_t allocation_limit;
    uint64_t last_thrown_handle;
};

/* Appends a struct ga_dac_thread for each. */
bool ga_dac_list_threads(const struct ga_dac *dac, struct ga_pages *threads);

#endif
