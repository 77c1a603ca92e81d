#include "glossary.h"

#include "json.h"

/* Further keywords are shown as they stand in the tables. */
enum { MOST_KEYWORDS = 4000 };

struct entry {
    struct dc_title words;
    uint32_t keyword_length; /* the keyword lies behind the entry */
};

static void add_keyword(struct dc_glossary *glossary, struct dc_cell keyword, struct dc_cell unit)
{
    struct dc_map *map = &glossary->words;
    if (!keyword.length || keyword.length > DC_MAX_NAME_BYTES || keyword.as.text[0] < 'a' ||
        dc_map_find(map, keyword.as.text, keyword.length) || dc_map_count(map) >= MOST_KEYWORDS)
        return;
    struct entry *entry = dc_map_add(map, keyword.as.text, keyword.length, sizeof *entry);
    glossary->is_out_of_memory |= !entry;
    if (entry)
        *entry = (struct entry){dc_keywords_in_words(keyword, unit), keyword.length};
}

void dc_glossary_add(struct dc_glossary *glossary, enum dc_text_form form, struct dc_cell text,
                     struct dc_cell unit)
{
    char ending = form == DC_NAMED_VALUES ? '=' : ' ';
    size_t start = 0;
    for (size_t at = 0; form != DC_FREE_TEXT && text.present && at <= text.length; at++) {
        int letter = at < text.length ? text.as.text[at] : ' ';
        if (letter == ending)
            add_keyword(glossary, dc_data(text.as.text + start, at - start), unit);
        if (letter == ' ')
            start = at + 1;
    }
}

void dc_glossary_add_rows(struct dc_glossary *glossary, const struct dc_columns *part)
{
    int units = dc_unit_column(part->table);
    for (size_t column = 0; column < part->table->column_count; column++) {
        const struct dc_array *array = &part->arrays[column];
        enum dc_text_form form = dc_text_form_of(part->table->columns[column]);
        /* Most rows repeat a text, which is then not looked at again. */
        size_t unseen = form == DC_FREE_TEXT ? 0 : array->entry_count;
        bool is_seen[DC_MAX_ARRAY_ROWS];
        memset(is_seen, 0, unseen);
        for (size_t row = 0; unseen && row < part->row_count; row++) {
            if (is_seen[array->values[row]] || !dc_is_present(array, row))
                continue;
            is_seen[array->values[row]] = true;
            unseen--;
            dc_glossary_add(glossary, form, dc_cell_at(array, row),
                            units == DC_NO_COLUMN ? dc_text(NULL)
                                                  : dc_cell_at(&part->arrays[units], row));
        }
    }
}

void dc_glossary_write(const struct dc_glossary *glossary, struct dc_writer *page)
{
    const char *before = "[";
    if (glossary->is_out_of_memory)
        dc_fail(page->error, DC_OUT_OF_MEMORY);
    dc_write_text(page, ",\"words\":[");
    for (const struct entry *entry = NULL; (entry = dc_map_next(&glossary->words, entry));) {
        dc_write_json_text(page, before, dc_data((const char *)(entry + 1), entry->keyword_length));
        dc_write_json_text(page, ",", dc_text(entry->words.text));
        dc_write_char(page, ']');
        before = ",[";
    }
    dc_write_char(page, ']');
}

void dc_glossary_free(struct dc_glossary *glossary)
{
    dc_map_clear(&glossary->words);
}
