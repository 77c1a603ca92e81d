/* Compiles the elements that read a value from the payload. */
#ifndef LAYOUT_FIELDS_H
#define LAYOUT_FIELDS_H

#include "variables.h"

/* An <encoding> holds the attributes and enums that several fields of its file have in common. */
void compile_encoding(struct document *document, const xmlNode *element);
void compile_field(const struct scope *scope, const xmlNode *element, struct step *step);
void compile_bits(const struct scope *scope, const xmlNode *element, struct step *step);
/* Makes a step that reads words part of the one before it, which may be NULL, if the distance
 * between them is fixed. Returns whether it did. */
bool join_words(struct step *before, struct step *step);

#endif
