#include "aligned_line.h"

#include "messages.h"

#include <utf8proc.h>

int dc_skip_character(struct dc_cell *text)
{
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t bytes =
        utf8proc_iterate((const uint8_t *)text->as.text, text->length, &character);
    uint32_t length = bytes > 0 ? (uint32_t)bytes : 1;
    *text = dc_data(text->as.text + length, text->length - length);
    return bytes <= 0 || character == '\t' || character == '\n' ? 1 : utf8proc_charwidth(character);
}

int dc_width_of(struct dc_cell text)
{
    int width = 0;
    while (text.length)
        width += dc_skip_character(&text);
    return width;
}

void dc_line_add(struct dc_aligned_line *line, int gap, struct dc_cell text, int column_width,
                 enum dc_alignment alignment)
{
    int spare = column_width - dc_width_of(text);
    size_t padding = spare > 0 ? (size_t)spare : 0;
    line->held_blanks += (size_t)gap + (alignment == DC_TO_THE_RIGHT ? padding : 0);
    if (text.length) {
        size_t length = line->length + line->held_blanks + text.length;
        line->text = dc_grow(&(struct dc_error){0}, line->text, &line->capacity, length + 1, 1);
        if (!line->text)
            dc_end_for_lack_of_memory();
        memset(line->text + line->length, ' ', line->held_blanks);
        *(char *)mempcpy(line->text + length - text.length, text.as.text, text.length) = '\0';
        line->length = length;
        line->held_blanks = 0;
    }
    line->held_blanks += alignment == DC_TO_THE_LEFT ? padding : 0;
}

const char *dc_line_end(struct dc_aligned_line *line)
{
    const char *text = line->length ? line->text : "";
    line->length = line->held_blanks = 0;
    return text;
}

void dc_line_free(struct dc_aligned_line *line)
{
    free(line->text);
}
