/* The words for the keywords in the cells of a page. Its script derives none by itself, but looks
 * each keyword up. */
#ifndef DC_GLOSSARY_H
#define DC_GLOSSARY_H

#include "map.h"
#include "title.h"
#include "writer.h"

/* Starts zeroed. */
struct dc_glossary {
    struct dc_map words;   /* a dc_title for each keyword */
    bool is_out_of_memory; /* which dc_glossary_write tells */
};

/* `unit` is that of the cell's row, and may be empty. */
void dc_glossary_add(struct dc_glossary *glossary, enum dc_text_form form, struct dc_cell text,
                     struct dc_cell unit);
void dc_glossary_add_rows(struct dc_glossary *glossary, const struct dc_columns *part);
/* Writes the member "words", after a comma. */
void dc_glossary_write(const struct dc_glossary *glossary, struct dc_writer *page);
void dc_glossary_free(struct dc_glossary *glossary);

#endif
