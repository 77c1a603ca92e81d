#include "answer.h"

#include "huge_counter.h"
#include "number.h"
#include "sql_query.h"
#include "text.h"

#include <stdlib.h>

/* A double always holds so many. More would show the noise of the query's arithmetic. */
enum { COMPUTED_DIGITS = 15 };

bool dc_answer_has_failed(const struct dc_answer *answer)
{
    return answer->result != SQLITE_ROW && answer->result != SQLITE_DONE;
}

bool dc_answer_open(struct dc_answer *answer, const struct dc_database *database,
                    sqlite3_stmt *statement)
{
    size_t count = (size_t)sqlite3_column_count(statement);
    *answer = (struct dc_answer){database->error, statement, sqlite3_step(statement),
                                 .column_count = count,
                                 .origins = dc_allocate(database->error, count * sizeof(void *))};
    for (size_t index = 0; answer->origins && index < count; index++)
        answer->origins[index] = dc_query_origin(database, statement, (int)index);
    return answer->origins && !dc_answer_has_failed(answer);
}

bool dc_answer_next(struct dc_answer *answer)
{
    if (answer->is_started && answer->result == SQLITE_ROW && !answer->error->failed)
        answer->result = sqlite3_step(answer->statement);
    answer->is_started = true;
    return answer->result == SQLITE_ROW && !answer->error->failed;
}

void dc_answer_close(struct dc_answer *answer)
{
    free((void *)answer->origins);
    free(answer->spelling);
}

/* ---- Spelling ---- */

static char *room(struct dc_answer *answer, size_t length)
{
    char *out = dc_grow(answer->error, answer->spelling, &answer->spelling_capacity, length, 1);
    answer->spelling = out ? out : answer->spelling;
    return out;
}

static struct dc_value spell_text(struct dc_answer *answer, const char *text, size_t length)
{
    char *out =
        dc_allocated(answer->error, (char *)text) ? room(answer, length * DC_ESCAPE_GROWTH) : NULL;
    return out ? (struct dc_value){DC_TEXT_VALUE, out, dc_text_escape(out, text, length)}
               : (struct dc_value){DC_NO_VALUE, ""};
}

/* Without an exponent where people expect none, and with a point, so that it reads as a real. */
static char *put_computed_real(char *out, double value)
{
    if (value != 0 && (fabs(value) < 1e-9 || fabs(value) >= 1e15))
        return out + snprintf(out, DC_NUMBER_BYTES, "%.*g", COMPUTED_DIGITS, value);
    int decimals = value == 0 ? 1 : COMPUTED_DIGITS - 1 - (int)floor(log10(fabs(value)));
    out += snprintf(out, DC_NUMBER_BYTES, "%.*f", decimals > 1 ? decimals : 1, value);
    while (out[-1] == '0' && out[-2] != '.')
        out--;
    return out;
}

/* A table's own figure is spelled as in its CSV file. But a UNION brings figures from elsewhere
 * into a column, and those must not lose digits. */
static char *put_real(char *out, double value, const struct dc_known_column *origin)
{
    if (!origin || (origin->type != DC_REAL && origin->type != DC_SECONDS))
        return put_computed_real(out, value);
    int decimals =
        origin->type == DC_SECONDS && !origin->decimals ? DC_MOST_DECIMALS : origin->decimals;
    return dc_real_as_written(value, decimals) == value ? dc_put_any_real(out, value, decimals)
                                                        : put_computed_real(out, value);
}

static struct dc_value spell_integer(char *out, struct dc_cell cell, enum dc_type type,
                                     const struct dc_known_column *origin)
{
    bool is_code = origin && origin->type == DC_CODE && (type == DC_UINT || cell.as.i >= 0);
    const struct dc_column column = {.type = is_code ? DC_CODE : type};
    return (struct dc_value){is_code ? DC_TEXT_VALUE : DC_NUMBER_VALUE, out,
                             (size_t)(dc_put_number(out, &column, &cell) - out)};
}

static struct dc_value spell_blob(struct dc_answer *answer, int column)
{
    const struct dc_known_column *origin = answer->origins[column];
    const void *blob = sqlite3_column_blob(answer->statement, column);
    size_t length = (size_t)sqlite3_column_bytes(answer->statement, column);
    uint64_t counter = origin && origin->type == DC_BYTES ? 0 : dc_huge_counter_in(blob, length);
    char *out = room(answer, 2 * length);
    if (!out)
        return (struct dc_value){DC_NO_VALUE, ""};
    if (counter)
        return spell_integer(out, dc_uint(counter), DC_UINT, origin);
    return (struct dc_value){DC_TEXT_VALUE, out, (size_t)(dc_put_hex(out, blob, length) - out)};
}

struct dc_value dc_answer_value(struct dc_answer *answer, size_t column)
{
    sqlite3_stmt *statement = answer->statement;
    int at = (int)column;
    int type = sqlite3_column_type(statement, at);
    char *out = room(answer, DC_NUMBER_BYTES);
    if (!out || type == SQLITE_NULL)
        return (struct dc_value){DC_NO_VALUE, ""};
    if (type == SQLITE_BLOB)
        return spell_blob(answer, at);
    if (type == SQLITE_INTEGER)
        return spell_integer(out, dc_int(sqlite3_column_int64(statement, at)), DC_INT,
                             answer->origins[at]);
    if (type == SQLITE_TEXT) {
        const char *text = (const char *)sqlite3_column_text(statement, at);
        return spell_text(answer, text, (size_t)sqlite3_column_bytes(statement, at));
    }
    double real = sqlite3_column_double(statement, at);
    if (!isfinite(real)) /* as in every table */
        return (struct dc_value){DC_NO_VALUE, ""};
    return (struct dc_value){DC_NUMBER_VALUE, out,
                             (size_t)(put_real(out, real, answer->origins[at]) - out)};
}

struct dc_value dc_answer_heading(struct dc_answer *answer, size_t column)
{
    char *name = dc_unmarked_heading(answer->statement, (int)column);
    const struct dc_value heading = spell_text(answer, name, name ? strlen(name) : 0);
    sqlite3_free(name);
    return heading;
}
