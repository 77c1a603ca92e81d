/* Gives each named value of a layout its variable, and finds it again by name. */
#ifndef LAYOUT_VARIABLES_H
#define LAYOUT_VARIABLES_H

#include "document.h"

/* Where in a layout the compiler is. */
struct scope {
    struct document *document;
    struct layout *layout;
    struct table *table;
    const struct scope *outer; /* in the table around this one, or NULL */
    bool *is_set;   /* by variable: set on the way here, within the innermost round or row */
    bool *has_rows; /* a <row> was met, so that the table gets no row at the end of a round */
    bool is_big_endian;
    int depth;
};

/* The table's variable for a <column>, which is added if it is new. */
void list_column(struct document *document, struct table *table, const xmlNode *element);
/* The variable that an element sets. `wanted` has its name and type; if it is new, the element's
 * attributes describe it further. NULL if the conversion has failed. */
struct variable *define_variable(const struct scope *scope, const xmlNode *element,
                                 struct dc_column wanted, bool is_integer);
/* An earlier field of this table or of one around it. NULL if the conversion has failed. */
struct variable *use_variable(const struct scope *scope, const xmlNode *element,
                              const char *attribute_name, const char *name);
/* The same for the name in an attribute, or NULL if the attribute is missing. */
struct variable *compile_reference(const struct scope *scope, const xmlNode *element,
                                   const char *attribute_name);
/* The same as use_variable, for a field that must be an integer. */
struct variable *use_integer(const struct scope *scope, const xmlNode *element,
                             const char *attribute_name, const char *name);
/* Adds the variable at the front of a list, unless the conversion has failed. */
void add_operand(struct document *document, struct operand **list, const struct variable *variable);
/* The element's attribute `possible`, as in "0..503" or "6 15 25", or else `otherwise`. */
const struct range *compile_possible(struct document *document, const xmlNode *element,
                                     const struct range *otherwise);
struct amount amount_from(const struct scope *scope, const xmlNode *element,
                          const char *attribute_name, const char *text);
struct amount compile_amount(const struct scope *scope, const xmlNode *element,
                             const char *attribute_name);
/* Refuses a field that is no column and that nothing uses, as its name is probably misspelt. */
void check_variables_are_used(const struct scope *scope);

#endif
