/* As much of COM as a profiler needs. An interface is a pointer to a table of functions. */
#ifndef GA_DOTNET_COM_H
#define GA_DOTNET_COM_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <uchar.h>

typedef int32_t ga_hresult;

#define GA_S_OK 0
#define GA_E_FAIL ((ga_hresult)0x80004005)
#define GA_E_NOINTERFACE ((ga_hresult)0x80004002)

typedef void (*ga_com_function)(void);

struct ga_com {
    const ga_com_function *table;
};

struct ga_guid {
    uint32_t a;
    uint16_t b;
    uint16_t c;
    uint8_t d[8];
};

enum {
    GA_COM_QUERY_INTERFACE = 0,
    GA_COM_ADD_REF = 1,
    GA_COM_RELEASE = 2
};

/* The function in a slot, given the types of its parameters after the interface itself. */
#define GA_COM_METHOD(interface, slot, ...)                                                        \
    ((ga_hresult(*)(struct ga_com *, __VA_ARGS__))(interface)->table[slot])

static inline bool ga_com_query(struct ga_com *object, const struct ga_guid *id,
                                struct ga_com **result) {
    return GA_COM_METHOD(object, GA_COM_QUERY_INTERFACE, const struct ga_guid *,
                         struct ga_com **)(object, id, result) >= 0;
}

static inline void ga_com_release(struct ga_com *object) {
    ((uint32_t(*)(struct ga_com *))object->table[GA_COM_RELEASE])(object);
}

#endif
