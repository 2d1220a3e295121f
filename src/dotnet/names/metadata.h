/* Names and signatures from the modules' metadata, for one capture. Not for use in a pause. */
#ifndef GA_DOTNET_NAMES_METADATA_H
#define GA_DOTNET_NAMES_METADATA_H

#include "base/names.h"
#include "base/reader.h"
#include "dotnet/names/reflection.h"

#define GA_CLR_TOKEN_TYPE_REF 0x01000000
#define GA_CLR_TOKEN_TYPE_DEF 0x02000000

/* Set the first two, and zero the rest. */
struct ga_clr_metadata {
    const struct ga_clr_reflection *ask;
    struct ga_com *info;
    struct ga_map import_of_module;
    GA_ARRAY(struct ga_com *) imports;
    struct ga_names names;
    bool out_of_memory;
};

/* Each returns UTF-8 that lives as long as the metadata, or NULL. */

/* Of a TypeDef or a TypeRef: "Shop.Cache`1+Entry". */
const char *ga_clr_metadata_type(struct ga_clr_metadata *metadata, ga_clr_module module,
                                 ga_clr_token token);

/* `signature` may be NULL. */
const char *ga_clr_metadata_field(struct ga_clr_metadata *metadata, ga_clr_module module,
                                  ga_clr_token token, struct ga_reader *signature);

/* `declarer`, which gets the method's type, may be NULL. */
const char *ga_clr_metadata_method(struct ga_clr_metadata *metadata, ga_clr_module module,
                                   ga_clr_token token, ga_clr_token *declarer);

/* A method's variable by its number in IL: "this", a parameter's name, or a GA_SPOOL_LOCAL. */
const char *ga_clr_metadata_variable(struct ga_clr_metadata *metadata, ga_clr_module module,
                                     ga_clr_token method, uint32_t number);

/* The first of a type's methods that the compiler named, "<Load>b__0", and that has this part. */
const char *ga_clr_metadata_generated_method(struct ga_clr_metadata *metadata, ga_clr_module module,
                                             ga_clr_token type, const char *part);

/* Of a MethodDef. Empty on failure. */
struct ga_reader ga_clr_metadata_method_signature(struct ga_clr_metadata *metadata,
                                                  ga_clr_module module, ga_clr_token token);

/* Of a MemberRef, or of a MethodSpec of one. Empty for any other token, valid or not. */
struct ga_reader ga_clr_metadata_foreign_signature(struct ga_clr_metadata *metadata,
                                                   ga_clr_module module, ga_clr_token token);

/* The TypeDef that this one is nested in, or 0. */
ga_clr_token ga_clr_metadata_outer_type(struct ga_clr_metadata *metadata, ga_clr_module module,
                                        ga_clr_token type);

/* Of a TypeDef or a method: "TKey,TValue". Never NULL. */
const char *ga_clr_metadata_generic_parameters(struct ga_clr_metadata *metadata,
                                               ga_clr_module module, ga_clr_token token);

void ga_clr_metadata_free(struct ga_clr_metadata *metadata);

#endif
