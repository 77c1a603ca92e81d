/* Layouts as they are run: trees of steps that read a payload into the rows of tables.
 *
 * A program is compiled once and then shared by all inputs, so it never changes while it runs.
 * What does change lives in each input's slots, one for each variable. */
#ifndef LAYOUT_PROGRAM_H
#define LAYOUT_PROGRAM_H

#include "counters.h"
#include "plugin_support.h"

/* Every table starts with time_utc, time_s, offset and packet, and an index for each repeat. */
enum { UTC_COLUMN, TIME_COLUMN, OFFSET_COLUMN, PACKET_COLUMN, FIRST_INDEX_COLUMN };
enum {
    MAX_FIELDS = 1000,
    MAX_DEPTH = 16,
    MAX_LEADING_COLUMNS = FIRST_INDEX_COLUMN + MAX_DEPTH + 1,
    MAX_COMPOSED_BYTES = 63,
    MAX_PACKED_BITS = 56,
    CODE_BUCKETS = 256,
};

/* A variable's value in the row at hand. */
struct slot {
    struct dc_cell cell;
    uint64_t raw;                      /* of an integer, before scale and enumeration */
    int bits;                          /* of that integer */
    bool is_named;                     /* the cell is a name, and not a number */
    char text[MAX_COMPOSED_BYTES + 1]; /* for a cell whose text is not in the packet or program */
};

/* The values that a number can have are a list of these. NULL allows all. */
struct range {
    const struct range *next;
    double least, greatest;
};

static inline bool is_possible(const struct range *ranges, double value)
{
    for (const struct range *range = ranges; range; range = range->next) {
        if (value >= range->least && value <= range->greatest)
            return true;
    }
    return !ranges;
}

/* A named value. Fields of one name in different cases or layouts of a table share it. */
struct variable {
    struct dc_column column;
    size_t slot;
    bool is_column;  /* else it is a working value, such as a count, that rows leave out */
    bool is_integer; /* it can be a length, a count or the subject of a switch */
    bool is_used;    /* another element refers to it */
    const struct range *possible; /* as its <column> gives them */
    const struct layout *set_by;  /* the latest layout that sets it, or NULL */
    long line;                    /* of the element that named it first */
};

struct table {
    const char *name, *description;
    enum dc_kind kind;
    size_t index;
    struct table *next, *parent;
    bool is_given; /* by --layout, or under a name of ours: it always appears, and keeps its name */
    bool is_listed;     /* a <table> element names it */
    bool lists_columns; /* and gives its columns, so that other fields are working values */
    bool is_hidden;     /* a user's own table has replaced it, so only the analyses get its rows */
    const char *since;  /* the release that added it, if users' files may be older; or NULL */
    size_t listed_in;   /* the latest file that has a <table> element for it */
    size_t layout_count;
    struct dc_column leading[MAX_LEADING_COLUMNS];
    size_t leading_count;
    struct variable *variables[MAX_FIELDS];
    size_t variable_count;
    /* These are filled in when all files are compiled. */
    struct dc_schema schema;
    size_t *field_slots;             /* of the columns after the leading ones */
    size_t *text_fields, text_count; /* which of those hold text */
};

/* A number that the layout gives, or that an earlier field holds. */
struct amount {
    bool is_given;
    uint64_t number;
    const struct variable *field;
    size_t slot; /* of that field, as the walk is too busy to look it up */
};

static inline struct amount amount_in(const struct variable *field)
{
    return (struct amount){true, .field = field, .slot = field ? field->slot : 0};
}

struct enumerator {
    uint64_t value;
    struct dc_cell name;
};

/* For qsort and bsearch, whose key may be a bare value. */
static inline int compare_enumerators(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

struct field {
    enum { UNSIGNED, SIGNED, FLOAT, TEXT, BYTES, PLMN } type;
    int bits, shift; /* within its word */
    int word_bytes;
    bool is_big_endian;
    size_t word_at;     /* from the start of its step */
    struct field *next; /* of the same step */
    bool is_scaled, has_missing;
    bool is_converted; /* its cell is not simply its raw value */
    const struct range *possible;
    double scale, offset;
    uint64_t missing;               /* the raw value that gives an empty cell */
    struct enumerator *enumerators; /* by value */
    size_t enumerator_count;
    const struct variable *variable;
    size_t slot; /* of that variable */
};

/* One of the things that a derived value is made from: a variable, or else a literal text. */
struct operand {
    struct operand *next;
    const struct variable *variable;
    struct amount width; /* to which zeros pad the variable in a text */
    struct dc_cell literal;
};

enum { MARKER_TYPES = 3 };

struct marker_step {
    struct amount event, type, thread, run, ticks, ticks_per_second, clock_khz, value, call_packets;
    struct amount type_values[MARKER_TYPES], counters[DC_COUNTERS];
    const struct variable *name;
};

enum step_kind {
    /* These move through the payload, or choose the way. */
    WORDS, /* any number of fields at fixed places, so that one check of the length covers all */
    PACKED,
    DATA,
    SKIP,
    BLOCK,
    REPEAT,
    ROW,
    PARTIAL,
    REMAINING,
    SWITCH,
    MARKER,
    /* These derive a value and read nothing. */
    CONSTANT,
    COMPOSE,
    GREATEST,
    FORMULA,
    PREVIOUS,
    CARRY,
    CODE,
    SUBSCRIPTION,
};

struct step {
    enum step_kind kind;
    struct step *next, *first_child; /* cases, or what is in a group or a case */
    struct amount amount;            /* bytes to read, times to repeat, or what a switch compares */
    struct amount at;                /* where to read, from the start of the block or round */
    struct amount stride;            /* the size of each round of a repeat */
    struct amount less;              /* the bytes that a block's length counts before its start */
    struct amount condition;         /* that must not be 0 for a repeat to go on */
    struct amount key, first;        /* of <previous>, whose `amount` is what it remembers */
    struct field field;              /* that it sets; of a repeat, the count of its rounds */
    struct field *words, *last_word; /* the fields of WORDS */
    size_t reach;                    /* the bytes that they need; `amount` is where they end */
    const struct formula *formula;
    struct operand *operands;
    struct table *table; /* that a repeat numbers its rounds in, or that a row goes to */
    bool emits_row;      /* at the end of each round, or of a row */
    size_t *own_slots;   /* that are set inside a round or a row, and emptied at its end */
    size_t own_slot_count;
    uint64_t *values; /* of a case; the default has none, and no amount either */
    size_t value_count;
    struct marker_step *marker;
};

struct layout {
    struct layout *next, *next_in_bucket;
    size_t index;
    uint32_t code; /* of the records that it claims */
    struct step root;
    const struct variable *version; /* the field of that name, or NULL */
    size_t file;                    /* a number for the file that it is in */
    bool is_given;                  /* by --layout, and not found on the search path */
    bool has_markers;
    struct table_use {
        struct table_use *next;
        const struct table *table;
    } * outputs; /* the tables that it gives rows to */
};

struct program {
    struct layout *layouts;
    struct layout
        *buckets[CODE_BUCKETS]; /* the same in that order, by the remainder of their code */
    struct table *tables;
    size_t layout_count, table_count, slot_count;
    struct block *blocks; /* all its memory */
};

/* The field's slot if it has a value now, else NULL. */
static inline const struct slot *filled(const struct slot *slots, const struct variable *field)
{
    return field && slots[field->slot].cell.present ? &slots[field->slot] : NULL;
}

static inline bool is_known(const struct slot *slots, struct amount amount)
{
    return amount.field ? slots[amount.slot].cell.present : amount.is_given;
}

/* 0 if it is not known. */
static inline uint64_t value_of(const struct slot *slots, struct amount amount)
{
    if (!amount.field)
        return amount.number;
    return is_known(slots, amount) ? slots[amount.slot].raw : 0;
}

static inline bool lists_value(const struct step *each_case, uint64_t value)
{
    for (size_t index = 0; index < each_case->value_count; index++) {
        if (each_case->values[index] == value)
            return true;
    }
    return false;
}

#endif
