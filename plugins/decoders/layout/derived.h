/* Values that are not read from the payload, but made from other fields or from the packet's
 * header: <set>, <greatest>, <previous>, <header>, and what a repeat carries into its rows. */
#ifndef LAYOUT_DERIVED_H
#define LAYOUT_DERIVED_H

#include "variables.h"
#include "walk_state.h"

void compile_set(const struct scope *scope, const xmlNode *element, struct step *step);
void compile_greatest(const struct scope *scope, const xmlNode *element, struct step *step);
void compile_previous(const struct scope *scope, const xmlNode *element, struct step *step);
/* Defines the unsigned integer that the attribute names, for the step to set. */
void define_count(const struct scope *scope, const xmlNode *element, const char *attribute_name,
                  struct step *step);
void compile_header(const struct scope *scope, const xmlNode *element, struct step *step);
/* Adds a step at `link` for each field that the repeat carries, and returns the next link. */
struct step **compile_carry(const struct scope *inner, const xmlNode *repeat, struct step **link);

void derive_value(const struct walk *walk, const struct step *step);
/* Keeps or undoes what <previous> has stored during a walk. */
void settle_memories(struct walk_state *state, bool keeps_changes);

#endif
