/* The spool: a raw capture, and the one contract between src/ and analyze/.
 *
 * After the magic come varints (seven bits a byte, lowest first): the version, then records, each a
 * kind and the numbers listed here. A text is a length and that many bytes of UTF-8. Types and
 * labels are numbered from 0 and may be used before they are defined, since names come last; one
 * marked ? is stored plus one, with 0 for none. Every value here is stored, and never changes.
 *
 * GA_SPOOL_CAPTURE comes first, GA_SPOOL_END last, and GA_SPOOL_OBJECTS exactly once. The rest may
 * come in any order. */
#ifndef GA_SPOOL_FORMAT_H
#define GA_SPOOL_FORMAT_H

#include "spool/accounts.h"
#include "spool/facts.h"

#define GA_SPOOL_MAGIC "GASPOOL\n"
#define GA_SPOOL_VERSION 2

/* The converter writes censuses in the same encoding, but with no records. A name is 0 for none, or
 * a number from 1 in the order of first use, and the first use adds its text.
 *
 *   header   pid; the dumps made for leaks; the collection of the latest; 1 if that leak has had
 *            its line on stderr; the names fingerprint (while that leak grows), command and
 *            runtime; a count and that many warnings; a count of up to 128 censuses
 *   census   a count and that many figures, each ?; a count and up to 400 nodes; a count and that
 *            many accounts, each as in GA_SPOOL_ACCOUNT but with a name for its text
 *   figures  collection, time in microseconds, live objects, live bytes, heap bytes, resident
 *            bytes, pause in microseconds, promoted bytes, the members of struct ga_usage, and how
 *            many censuses had been taken, with those that were thinned out
 *   node     parent?, flags, repeat, owners, objects, bytes, spare bytes, promoted bytes; the names
 *            type, holder, field, folded field, repeat field, method, headline, pattern, advice
 *   lines    after the censuses: how many of the user's assemblies were loaded; a count and that
 *            many notes on their files; a count and that many rows
 *   row      0 adds, 1 removes, 2 neither or 3 not searched; line; the names holder, method, file
 *
 * A node is a row of a dump's chain_groups, and follows its parent. It includes the light groups
 * below it that are its contents. Flag 32 marks a dead holder, or what that got promoted. */
#define GA_CENSUS_MAGIC "GACENSU\n"
#define GA_CENSUS_VERSION 1

enum ga_spool_record {
    /* 1 if the names were written, else 0. */
    GA_SPOOL_END = 1,
    /* pid, Unix time in ms, collection, gen, promoted bytes, trigger kind, ga_spool_syntax, and
     * four texts: runtime, GC mode, command, why it fired. */
    GA_SPOOL_CAPTURE = 2,
    /* The whole pause and the capture's part of it, in microseconds. */
    GA_SPOOL_PAUSE = 3,
    /* A count, and that many members of struct ga_collection, each plus one. */
    GA_SPOOL_COLLECTION = 4,
    /* 0 for before the collection and 1 for after; start, length, gen, space. */
    GA_SPOOL_REGION = 5,
    /* A run of objects that the collection kept: old start, new start, length. */
    GA_SPOOL_SURVIVORS = 6,
    /* Kind, address, label?. */
    GA_SPOOL_ROOT = 7,
    /* A word on a stack that may point into an object: address, label?. */
    GA_SPOOL_STACK_WORD = 8,
    /* Key address, value address. */
    GA_SPOOL_DEPENDENT = 9,
    /* The slot in one of the runtime's arrays that stores a static: the slot's address, label,
     * root kind, and 1 if it is a root. */
    GA_SPOOL_STATIC = 10,
    /* Type, and the address of the object that keeps that type loaded. */
    GA_SPOOL_LOADER = 11,
    /* Objects in order of address, then 0. An object is: 1 + 2 x its type + (1 if it has a label);
     * its distance from the end of the one before; its size; its label, the target method, if it
     * has one; its references; 0. A reference is: 1 + zigzag(its offset - the offset before), and
     * zigzag(its target - the target before), starting from 0 and the object's address. */
    GA_SPOOL_OBJECTS = 12,
    /* Type, ga_spool_type_flag, base?, element?, rank, element size, references in an element,
     * offset of the first element, size with no elements, name, one of its methods' names, count of
     * type arguments, and those types. */
    GA_SPOOL_TYPE = 13,
    /* Type of the object, offset (within an element for an array), owner, leaf owner, count of
     * names on the path, and those names. */
    GA_SPOOL_FIELD = 14,
    /* Label, declaring type?, ga_spool_label_kind, name. */
    GA_SPOOL_LABEL = 15,
    /* A sentence. */
    GA_SPOOL_WARNING = 16,
    /* Type, and the number of its assembly. Assemblies are numbered from 0 in the order of these
     * records, and the first that has a number goes on with the assembly's path. */
    GA_SPOOL_ASSEMBLY = 17,
    /* A length, and the application's deps.json of that many bytes. */
    GA_SPOOL_DEPS = 18,
    /* A text: the setting GENAWARE_MINE. */
    GA_SPOOL_MINE = 19,
    /* A length, and a whole profile (profile.h) of that many bytes. */
    GA_SPOOL_PROFILE = 20,
    /* An id, and the address of its object. Ids that the profile does not mention mean nothing. */
    GA_SPOOL_TRACKED = 21,
    /* The members of struct ga_usage, each plus one. */
    GA_SPOOL_USAGE = 22,
    /* The address of an array, how many of its elements are in use, and 1 if its collection said
     * so or 0 if that was judged by where its zeros begin. */
    GA_SPOOL_FILL = 23,
    /* An account (accounts.h): kind, item, count, value, name. Those that are alike add up. */
    GA_SPOOL_ACCOUNT = 24,
    /* ga_charge_kind, zigzag(its object's address - that of the charge before), zigzag(its key -
     * that address), amount. */
    GA_SPOOL_CHARGE = 25,
    /* The resident bytes of a thread's stack, a count, and the labels of its outermost methods. */
    GA_SPOOL_THREAD = 26,
    /* Only with GENAWARE_VALUES. The start of each object, in order of address, then 0 and the
     * count of objects that were left out. Each is: a length, zigzag(its address - the address
     * before), and that many bytes from GA_SPOOL_CONTENTS_START on. */
    GA_SPOOL_CONTENTS = 27,
    /* A ga_primitive, then as GA_SPOOL_FIELD. A path with no names is the object or the element
     * itself. */
    GA_SPOOL_PRIMITIVE = 28,

    /* The rest leave names to the converter, which finds them in debug information. */

    /* A program or a shared library: the members of struct ga_spool_module. */
    GA_SPOOL_MODULE = 32,
    /* The C type that lays out a type's objects: type; the address of its name and one in the
     * host's code, which tell the module to look in; the size of one of its objects; its name,
     * "struct session". */
    GA_SPOOL_C_TYPE = 33,
    /* In place of GA_SPOOL_LABEL: label, ga_spool_label_kind, and the address of the function or of
     * the variable. */
    GA_SPOOL_ADDRESS = 34,
    /* A folder with separate debug files. */
    GA_SPOOL_DEBUG_FOLDER = 35,

    /* For source lines. An assembly that is loaded, and is not the framework's: its MVID as two
     * little-endian halves, and its path. */
    GA_SPOOL_LOADED_ASSEMBLY = 50,
    /* The path of the process's executable, which may have assemblies inside it. */
    GA_SPOOL_EXECUTABLE = 51,
    /* The id of a GA_SPOOL_TRACKED object, and where the application's code made it: the first half
     * of an MVID, a method's token, an offset in its IL, and 1 if that was the innermost frame. */
    GA_SPOOL_MADE_AT = 52,
};

enum ga_spool_syntax {
    GA_SPOOL_SYNTAX_PLAIN = 0, /* names are shown as they are */
    GA_SPOOL_SYNTAX_CLR = 1,   /* as in metadata: "Shop.Cache`1+<>c", "<Name>k__BackingField" */
};

enum ga_spool_type_flag {
    GA_SPOOL_TYPE_DELEGATE = 1,
    GA_SPOOL_TYPE_COLLECTIBLE = 2,
    GA_SPOOL_TYPE_CONTAINER = 4, /* a list or a table of the runtime's, or a part of one */
};

enum ga_spool_label_kind {
    GA_SPOOL_LABEL_METHOD = 0,
    GA_SPOOL_LABEL_FIELD = 1,
};

/* How bytes read as a value. All are little-endian, and the last four are laid out as in .NET. */
enum ga_primitive {
    GA_PRIMITIVE_BOOLEAN,
    GA_PRIMITIVE_CHARACTER, /* a unit of UTF-16 */
    GA_PRIMITIVE_INT8,
    GA_PRIMITIVE_INT16,
    GA_PRIMITIVE_INT32,
    GA_PRIMITIVE_INT64,
    GA_PRIMITIVE_UINT8,
    GA_PRIMITIVE_UINT16,
    GA_PRIMITIVE_UINT32,
    GA_PRIMITIVE_UINT64,
    GA_PRIMITIVE_FLOAT,
    GA_PRIMITIVE_DOUBLE,
    GA_PRIMITIVE_DECIMAL,
    GA_PRIMITIVE_GUID,
    GA_PRIMITIVE_TIME,
    GA_PRIMITIVE_STRING, /* a count of 32 bits, and that many characters */
    GA_PRIMITIVE_COUNT
};

/* What GA_SPOOL_CONTENTS has of one object. */
#define GA_SPOOL_CONTENTS_START 8
#define GA_SPOOL_CONTENTS_MAX 1024
#define GA_SPOOL_CHARACTERS_MAX 256
#define GA_SPOOL_ELEMENTS_MAX 10

/* Where two objects of a type may have different names at one offset, as in a dynamic language, a
 * reference has this plus the number of its name as its offset. */
#define GA_SPOOL_NAMED_OFFSET ((uint64_t)1 << 39)

/* In GA_SPOOL_SYNTAX_CLR, a field that is a local variable has this name, then its method's token,
 * "_" and its slot. The converter looks for the real name beside the owner's assembly. */
#define GA_SPOOL_LOCAL "<>L__"

/* The zeros of a smaller array are not looked at. */
#define GA_SPOOL_FILL_LEAST 250000

/* Limits. A writer cuts a longer name or path short; a reader refuses one. It also refuses an
 * address or a size from 2^62, an array of over 32 dimensions, and more than 2^24 types or labels.
 * Its memory is proportional to the file's size, whatever counts the file claims. */
#define GA_SPOOL_TEXT_MAX 4096
#define GA_SPOOL_PATH_MAX 32
#define GA_SPOOL_THREAD_METHODS_MAX 10
#define GA_SPOOL_TYPE_ARGUMENTS_MAX 256

/* Of objects, and of references. Ids have 32 bits, and the analyses need a few above the last. */
#define GA_SPOOL_COUNT_MAX 4000000000U

static inline uint64_t ga_spool_zigzag(uint64_t difference) {
    return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t ga_spool_unzigzag(uint64_t value) {
    return value >> 1 ^ (0 - (value & 1));
}

#endif
