/* Reads a description of messages in unaligned PER (ITU-T X.691).
 *
 * The text is a list of definitions `Name = type`, in any order. A # starts a comment. A type is:
 *
 *   12               so many bits
 *   -17..-1          a number in that range
 *   '0000            bits that must be zero, such as those that choose a message's first edition
 *   (red green -)    an enumeration, in which - stands for a value with no name
 *   {a b? c}         a sequence, in which b is optional
 *   <a b c>          a choice
 *   [1..8 a]         a list of 1 to 8 items
 *   bytes, bits      a string behind its length; `bytes of a` holds a value of the type a
 *   Name             a type that is defined elsewhere
 *   name:a           the same as a, and the walk notes its value as that field of fields.h
 *   stop             nothing further is wanted of the message, string or extension that holds it.
 *                    `stop+3` says that three optional members of its sequence are left out here.
 *
 * `...` makes an enumeration, a sequence or a choice extensible. The extensions follow it, up to
 * the last that is wanted. Each has a length in the message, so 0 passes over one. */
#ifndef SIGNALLING_PER_DESCRIPTION_H
#define SIGNALLING_PER_DESCRIPTION_H

#include "fields.h"
#include "map.h"

#include <diagconv/plugin.h>

enum per_kind {
    PER_UNDEFINED,
    PER_BITS,
    PER_NUMBER,
    PER_ENUMERATION,
    PER_WORD,
    PER_SEQUENCE, /* from here on, a field has no value and only marks where the members begin */
    PER_CHOICE,
    PER_LIST,
    PER_STRING,
    PER_REFERENCE,
    PER_STOP,
};

struct per_type {
    enum per_kind kind;
    enum field_id field;
    bool is_optional, is_extensible;
    /* In bits: of a value, an index or a count; of a sequence's presence bits; of a string's unit.
     */
    uint16_t width;
    int32_t least;  /* of a number or a count */
    uint32_t range; /* how many values, alternatives or counts there are */
    const struct per_type *members, *extensions, *next;
    const char *word;
};

struct per_description {
    struct dc_map definitions; /* of struct per_type, by name */
    struct per_type *parts;
    char *words;
};

/* Returns NULL after it has failed the conversion. */
struct per_description *read_per_description(struct dc_host *host, const char *text);
/* NULL if there is no such definition. */
const struct per_type *per_type_named(const struct per_description *description, const char *name);
void free_per_description(struct per_description *description);

#endif
