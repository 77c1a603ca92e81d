#include "field.h"

#include "aligned_line.h"

#include <math.h>
#include <strings.h>

enum { SIGNIFICANT_DIGITS = 3, MOST_DECIMALS = 6 };
static const char ellipsis[] = "...";
enum { ELLIPSIS_WIDTH = sizeof ellipsis - 1 };

/* Appends as much of the text as leaves the field within `widest`. */
static void append(struct dc_field *field, struct dc_cell text, int widest)
{
    char *end = strchr(field->text, '\0');
    while (text.length) {
        const char *character = text.as.text;
        int width = dc_skip_character(&text);
        size_t bytes = (size_t)(text.as.text - character);
        if (field->width + width > widest || end + bytes >= field->text + sizeof field->text)
            break;
        end = mempcpy(end, *character == '\t' || *character == '\n' ? " " : character, bytes);
        field->width += width;
    }
    *end = '\0';
}

/* Long names often start alike, so a cut keeps the end, and only `start_width` of the start. */
static struct dc_field cut_text(struct dc_cell text, int widest, int start_width)
{
    struct dc_field field = {""};
    int width = dc_width_of(text);
    if (width > widest) {
        append(&field, text, start_width);
        append(&field, dc_text(ellipsis), widest);
        while (field.width + width > widest)
            width -= dc_skip_character(&text);
    }
    append(&field, text, widest);
    return field;
}

static struct dc_field field_of(struct dc_cell text)
{
    return cut_text(text, DC_WIDEST_TEXT, (DC_WIDEST_TEXT - ELLIPSIS_WIDTH) / 2);
}

static struct dc_field with_thousands(const char *number)
{
    struct dc_field field = {""};
    const char *digits = number + (*number == '-');
    const char *end = digits + strspn(digits, "0123456789");
    for (const char *at = number; *at; at++) {
        if (at > digits && at < end && (end - at) % 3 == 0)
            field.text[field.width++] = ',';
        field.text[field.width++] = *at;
    }
    return field;
}

/* Enough for three digits of the column's least value, and for milliseconds of a place in time. */
static int decimals_for(const struct dc_section *section, size_t number)
{
    const struct dc_column *column = section->table->columns[number];
    int most =
        column->decimals && column->decimals < MOST_DECIMALS ? column->decimals : MOST_DECIMALS;
    int decimals = column->type == DC_SECONDS ? 3 : 1;
    for (size_t index = 0; index < section->row_count; index++) {
        double value =
            dc_number_at((struct dc_row){section->table, section->rows[index]}, (int)number);
        int needed = value != 0 ? SIGNIFICANT_DIGITS - 1 - (int)floor(log10(fabs(value))) : 0;
        decimals = needed > decimals ? needed : decimals;
    }
    return decimals < most ? decimals : most;
}

/* For a value from 1000 up to 1e15. */
static struct dc_field shortened(double value)
{
    const char *suffix = "kMGTP";
    for (value /= 1000; fabs(value) >= 999.5; suffix++)
        value /= 1000;
    char text[DC_NUMBER_BYTES];
    int decimals = (fabs(value) < 99.95) + (fabs(value) < 9.995);
    snprintf(text, sizeof text, "%.*f%c", decimals, value, *suffix);
    return field_of(dc_text(text));
}

struct dc_field dc_field_of_cell(const struct dc_section *section, size_t row, size_t number,
                                 struct dc_field_style style)
{
    const struct dc_column *column = section->table->columns[number];
    const struct dc_cell *cell = &section->rows[row][number];
    if (!cell->present)
        return field_of(dc_text(dc_is_quantity(column) ? "-" : ""));
    bool is_told_by_its_end = column->role == DC_PATH || column->role == DC_INPUT;
    if (column->type == DC_TEXT)
        return cut_text(*cell, style.widest_text,
                        is_told_by_its_end ? 0 : (style.widest_text - ELLIPSIS_WIDTH) / 2);

    /* A number that only names something, such as a channel, is not grouped. */
    bool is_amount = dc_is_quantity(column) && !column->is_key &&
                     (column->unit[0] || column->roll_up || column->type == DC_REAL);
    double value = dc_number_at((struct dc_row){section->table, section->rows[row]}, (int)number);
    bool is_huge = fabs(value) >= 1e15;
    if (is_amount && style.shortens_numbers && fabs(value) >= 1e4 && !is_huge)
        return shortened(value);
    char text[DC_NUMBER_BYTES + 1];
    if (column->type != DC_REAL && column->type != DC_SECONDS)
        *dc_put_number(text, column, cell) = '\0';
    else if (is_huge || (value != 0 && fabs(value) < pow(10, -MOST_DECIMALS)))
        snprintf(text, sizeof text, "%.*g", SIGNIFICANT_DIGITS, value);
    else
        snprintf(text, sizeof text, "%.*f", decimals_for(section, number), value);
    return is_amount ? with_thousands(text) : field_of(dc_text(text));
}

struct dc_heading dc_heading_of(const struct dc_column *column)
{
    const char *name = column->name;
    const char *unit = strcmp(column->unit, name) == 0 ? "" : column->unit;
    const char *end = strrchr(name, '_');
    const char *per = strstr(name, "_per_");
    const char *slash = strchr(unit, '/');
    if (per && slash && per - name == slash - unit && !strncmp(name, unit, (size_t)(per - name))) {
        end = per;
        unit = slash;
    } else if (!end || strcasecmp(end + 1, strcmp(unit, "%") == 0 ? "percent" : unit) != 0) {
        end = strchr(name, '\0');
    }
    return (struct dc_heading){field_of(dc_data(name, (size_t)(end - name))),
                               field_of(dc_text(unit))};
}
