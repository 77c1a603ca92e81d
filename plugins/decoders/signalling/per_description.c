#include "per_description.h"

#include "plugin_support.h"

#include <ctype.h>
#include <stdlib.h>

struct parser {
    struct dc_host *host;
    struct per_description *description;
    const char *at;
    size_t part_count;
    char *next_word;
    bool failed;
};

static const char *skip_blanks(struct parser *parser)
{
    while (*parser->at == ' ' || *parser->at == '\n' || *parser->at == '\r' || *parser->at == '#')
        parser->at += *parser->at == '#' ? strcspn(parser->at, "\n") : 1;
    return parser->at;
}

static bool accept(struct parser *parser, const char *token)
{
    bool is_next = *skip_blanks(parser) == *token && strncmp(parser->at, token, strlen(token)) == 0;
    parser->at += is_next ? strlen(token) : 0;
    return is_next;
}

static void expect(struct parser *parser, const char *token)
{
    parser->failed |= !accept(parser, token);
}

static size_t name_length(struct parser *parser)
{
    const char *end = skip_blanks(parser);
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.' || *end == '-')
        end++;
    return (size_t)(end - parser->at);
}

static int32_t read_number(struct parser *parser, int base)
{
    char *end;
    long number = strtol(parser->at, &end, base);
    parser->failed |= end == parser->at;
    parser->at = end;
    return (int32_t)number;
}

static void set_range(struct per_type *type, uint32_t range)
{
    type->range = range;
    for (type->width = 0; 1ULL << type->width < range;)
        type->width++;
}

/* Reads a range such as 1..32, or else a width. */
static void read_numbers(struct parser *parser, struct per_type *type)
{
    int32_t first = read_number(parser, 10);
    if (*parser->at == '.') {
        expect(parser, "..");
        type->kind = PER_NUMBER;
        type->least = first;
        set_range(type, (uint32_t)(read_number(parser, 10) - first + 1));
    } else {
        type->kind = PER_BITS;
        type->width = (uint16_t)first;
    }
}

/* The place of a definition is made when its name first occurs. */
static struct per_type *read_name(struct parser *parser)
{
    size_t length = name_length(parser);
    parser->at += length;
    struct per_type *type = dc_map_value(parser->host, &parser->description->definitions,
                                         parser->at - length, length, sizeof *type);
    parser->failed |= !type || !length;
    return type;
}

static enum field_id read_field(struct parser *parser)
{
#define AS_TEXT(name) #name ":",
    static const char *const names[FIELD_IDS] = {NULL, FIELD_NAMES(AS_TEXT)};
    if (parser->at[name_length(parser)] != ':')
        return NO_FIELD;
    for (enum field_id id = NO_FIELD + 1; id < FIELD_IDS; id++) {
        if (accept(parser, names[id]))
            return id;
    }
    parser->failed = true;
    return NO_FIELD;
}

static void read_word(struct parser *parser, struct per_type *type)
{
    size_t length = name_length(parser);
    type->kind = PER_WORD;
    if (length > 1) {
        type->word = memcpy(parser->next_word, parser->at, length);
        parser->next_word += length + 1;
    }
    parser->at += length;
    parser->failed |= !length;
}

static void read_type(struct parser *parser, struct per_type *type);

static struct per_type *new_part(struct parser *parser)
{
    return &parser->description->parts[parser->part_count++];
}

/* NOLINTBEGIN(misc-no-recursion): types nest, and the text is our own. */
static const struct per_type *read_part(struct parser *parser)
{
    struct per_type *part = new_part(parser);
    read_type(parser, part);
    return part;
}

static void read_members(struct parser *parser, struct per_type *type, enum per_kind kind,
                         const char *closing)
{
    const struct per_type **place = &type->members;
    uint32_t count = 0;
    type->kind = kind;
    while (!parser->failed && !accept(parser, closing)) {
        if (accept(parser, "...")) {
            type->is_extensible = true;
            place = &type->extensions;
            continue;
        }
        struct per_type *member = new_part(parser);
        (kind == PER_ENUMERATION ? read_word : read_type)(parser, member);
        member->is_optional = accept(parser, "?");
        if (!type->is_extensible) {
            count++;
            type->width += member->is_optional;
            if (member->kind == PER_STOP)
                type->width += member->width;
        }
        *place = member;
        place = &member->next;
    }
    if (kind != PER_SEQUENCE)
        set_range(type, count);
}

static void read_type(struct parser *parser, struct per_type *type)
{
    skip_blanks(parser);
    type->field = read_field(parser);
    if (isdigit((unsigned char)*parser->at) || *parser->at == '-') {
        read_numbers(parser, type);
    } else if (accept(parser, "{")) {
        read_members(parser, type, PER_SEQUENCE, "}");
    } else if (accept(parser, "<")) {
        read_members(parser, type, PER_CHOICE, ">");
    } else if (accept(parser, "(")) {
        read_members(parser, type, PER_ENUMERATION, ")");
    } else if (accept(parser, "[")) {
        read_numbers(parser, type);
        type->kind = PER_LIST;
        type->members = read_part(parser);
        expect(parser, "]");
    } else if (accept(parser, "'")) {
        const char *digits = parser->at;
        parser->failed |= read_number(parser, 2) != 0;
        *type = (struct per_type){PER_NUMBER, .width = (uint16_t)(parser->at - digits), .range = 1};
    } else if (accept(parser, "bytes")) {
        type->kind = PER_STRING;
        type->width = 8;
        type->members = accept(parser, "of ") ? read_part(parser) : NULL;
    } else if (accept(parser, "bits")) {
        type->kind = PER_STRING;
        type->width = 1;
    } else if (accept(parser, "stop")) {
        type->kind = PER_STOP;
        type->width = accept(parser, "+") ? (uint16_t)read_number(parser, 10) : 0;
    } else {
        type->kind = PER_REFERENCE;
        type->members = read_name(parser);
    }
}
/* NOLINTEND(misc-no-recursion) */

/* Spares the walk a step: a reference becomes a copy of what it names. */
static void resolve(struct per_type *type)
{
    while (type->kind == PER_REFERENCE && !type->field) {
        const struct per_type reference = *type;
        *type = *reference.members;
        type->is_optional = reference.is_optional;
        type->next = reference.next;
    }
}

static bool read_definitions(struct parser *parser)
{
    while (!parser->failed && *skip_blanks(parser)) {
        struct per_type *type = read_name(parser);
        expect(parser, "=");
        if (!parser->failed)
            read_type(parser, type);
    }
    const struct dc_map *definitions = &parser->description->definitions;
    for (const struct per_type *type = NULL; (type = dc_map_next(definitions, type));)
        parser->failed |= type->kind == PER_UNDEFINED;
    for (size_t index = 0; index < parser->part_count && !parser->failed; index++)
        resolve(&parser->description->parts[index]);
    return !parser->failed;
}

struct per_description *read_per_description(struct dc_host *host, const char *text)
{
    struct per_description *description = dc_checked(host, calloc(1, sizeof *description));
    if (!description)
        return NULL;
    /* A part takes at least two characters of the text, and a word one more than its own. */
    description->parts = dc_checked(host, calloc(strlen(text) / 2 + 1, sizeof(struct per_type)));
    description->words = dc_checked(host, calloc(strlen(text) + 1, 1));
    struct parser parser = {host, description, text, .next_word = description->words};
    if (description->parts && description->words && read_definitions(&parser))
        return description;
    host->fail(host, "the description of RRC messages has a fault");
    free_per_description(description);
    return NULL;
}

const struct per_type *per_type_named(const struct per_description *description, const char *name)
{
    return dc_map_find(&description->definitions, name, strlen(name));
}

void free_per_description(struct per_description *description)
{
    if (!description)
        return;
    dc_map_clear(&description->definitions);
    free(description->parts);
    free(description->words);
    free(description);
}
