/* The text is read in passes that each blank out what they have used: comments, then the lines of
 * the preprocessor, and then the enums are read from what is left. Line ends stay, to be counted.
 */
#include "c_header.h"

#include "c_constants.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Stands where an #if or an #include was: an enumerator that follows it cannot be counted on. */
#define DOUBT "@"

struct header {
    struct dc_error *error;
    struct dc_map constants;
    const char *counted; /* the lines up to here */
    uint32_t line;
};

static uint32_t line_of(struct header *header, const char *at)
{
    for (; header->counted < at; header->counted++)
        header->line += *header->counted == '\n';
    return header->line;
}

static void blank(char *from, const char *to)
{
    for (; from < to; from++)
        *from = *from == '\n' ? '\n' : ' ';
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, DC_C_BLANKS);
}

static bool is_word(const char *at, const char *word)
{
    return dc_c_word_length(at) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

/* A backslash at the end of a line joins the next line to it. */
static size_t line_length(const char *line)
{
    size_t length = 0;
    for (; line[length] && line[length] != '\n'; length++) {
        size_t blanks = line[length] == '\\' ? strspn(line + length + 1, " \t") : 0;
        length += line[length] == '\\' && line[length + 1 + blanks] == '\n' ? 1 + blanks : 0;
    }
    return length;
}

/* These two return where the comment or the quotes end. */

static char *blank_block_comment(char *at)
{
    char *end = strstr(at + 2, "*/");
    end = end ? end + 2 : at + strlen(at);
    blank(at, end);
    for (; at + 1 < end; at++) {
        if (at[0] == ' ' && at[1] == '\n')
            at[0] = '\\'; /* a line end within a comment ends no directive */
    }
    return end;
}

static char *blank_string(char *quote)
{
    char *end = quote + 1;
    while (*end && *end != *quote && *end != '\n')
        end += *end == '\\' && end[1] ? 2 : 1;
    if (*quote == '"')
        blank(quote + 1, end);
    return end + (*end != '\0');
}

static void blank_comments_and_strings(char *at)
{
    while (*(at += strcspn(at, "/\"'"))) {
        if (at[0] != '/')
            at = blank_string(at);
        else if (at[1] == '*')
            at = blank_block_comment(at);
        else if (at[1] == '/')
            blank(at, at + line_length(at));
        else
            at++;
    }
}

static void define(struct header *header, struct dc_c_constant constant)
{
    size_t length = (size_t)constant.name_length;
    struct dc_c_constant *known = dc_map_find(&header->constants, constant.name, length);
    if (!known) {
        known = dc_allocated(header->error,
                             dc_map_add(&header->constants, constant.name, length, sizeof *known));
        if (known)
            *known = constant;
    } else if (known->body && constant.body) {
        known->is_doubtful |= strcmp(known->body, constant.body) != 0;
    } else if (known->body || constant.body || known->value != constant.value) {
        dc_fail(header->error, "line %u: %.*s is defined on line %u too", constant.line,
                constant.name_length, constant.name, known->line);
    }
}

/* A macro with parameters is no constant, nor is one that stands for the enumerator of its name. */
static void read_define(struct header *header, const char *name, uint32_t line)
{
    size_t length = dc_c_word_length(name);
    const char *body = skip_blanks(name + length);
    bool is_itself = strncmp(body, name, length) == 0 && !*skip_blanks(body + length);
    if (length && name[length] != '(' && !is_itself)
        define(header, (struct dc_c_constant){name, (int)length, line, body});
}

/* Macros point into `copy`, a copy of the text in which each line gets a NUL. Only `#if 0` is known
 * to be false; of any other condition, both branches are read. */
static void read_directives(struct header *header, char *text, char *copy)
{
    int dead_depth = 0;
    for (char *line = text, *end; *line; line = end + (*end != '\0')) {
        end = line + line_length(line);
        char *own = copy + (line - text);
        own[end - line] = '\0';
        for (char *at = own; (at = strchr(at, '\\'));)
            *at = ' ';
        bool is_directive = *skip_blanks(own) == '#';
        const char *word = is_directive ? skip_blanks(skip_blanks(own) + 1) : "";
        const char *operand = skip_blanks(word + dc_c_word_length(word));
        if (is_directive || dead_depth)
            blank(line, end);
        else
            memcpy(line, own, (size_t)(end - line)); /* without its backslashes */
        if (dead_depth == 1 && (is_word(word, "else") || is_word(word, "elif")))
            dead_depth = 0;
        if (dead_depth)
            dead_depth += (strncmp(word, "if", 2) == 0) - is_word(word, "endif");
        else if (is_word(word, "if") && *operand == '0' && !*skip_blanks(operand + 1))
            dead_depth = 1;
        else if (is_word(word, "define"))
            read_define(header, operand, line_of(header, line));
        else if (strncmp(word, "if", 2) == 0 || strncmp(word, "el", 2) == 0 ||
                 is_word(word, "endif") || is_word(word, "include"))
            *line = *DOUBT;
    }
}

/* Returns where the enum ends. */
static const char *read_enumerators(struct header *header, const char *at)
{
    int64_t value = -1;
    bool is_counted = true;
    while (!header->error->failed) {
        size_t gap = strspn(at, DC_C_BLANKS DOUBT ",");
        is_counted &= !memchr(at, *DOUBT, gap);
        const char *name = at + gap;
        if (*name == '}')
            return name;
        struct dc_c_constant constant = {name, (int)dc_c_word_length(name), line_of(header, name)};
        at = skip_blanks(name + constant.name_length);
        value++;
        if (*at == '=') {
            at++;
            is_counted = dc_c_evaluate(&header->constants, &at, &value);
        }
        if (!is_counted || !constant.name_length || !*at || !strchr(",}" DOUBT, *at))
            dc_fail(header->error,
                    "line %u: the value of \"%.*s\" does not follow from this file alone: "
                    "give the output of cc -E, or copy the ids into a file of their own",
                    constant.line, constant.name_length, name);
        constant.value = value;
        define(header, constant);
    }
    return at;
}

/* An enum's head runs from the word `enum` to its brace. Parentheses in it belong to an attribute,
 * or else it was a function's head. */
static void read_enums(struct header *header, const char *at)
{
    const char *head_enders = NULL;
    for (; !header->error->failed && *at; at += dc_c_word_length(at) ? dc_c_word_length(at) : 1) {
        if (head_enders && *at == '{')
            at = read_enumerators(header, at + 1);
        if (is_word(at, "enum"))
            head_enders = "};,=*()";
        else if (head_enders && is_word(at, "__attribute__"))
            head_enders = "};=*";
        else if (head_enders && strchr(head_enders, *at))
            head_enders = NULL;
    }
}

struct candidate {
    uint32_t id;
    bool yields;
    const struct dc_c_constant *constant;
};

/* EVENT_BASE and NUM_EVENTS mark the ends of a range, and EVENTS_H guards a header. Such a name
 * yields to any other of its value. */
static bool yields(const struct dc_c_constant *constant)
{
    static const char *const ends[] = {"_BASE$", "_FIRST$", "_LAST$", "_COUNT$", "_MIN$", "_MAX$",
                                       "^_NUM_", "_H$",     "_H_$",   "_H__$",   "_HPP$"};
    char marked[256];
    snprintf(marked, sizeof marked, "^_%.*s$", constant->name_length, constant->name);
    for (size_t index = 0; index < sizeof ends / sizeof *ends; index++) {
        if (strcasestr(marked, ends[index]))
            return true;
    }
    return false;
}

static int compare_candidates(const void *a, const void *b)
{
    const struct candidate *x = a;
    const struct candidate *y = b;
    if (x->id != y->id)
        return x->id < y->id ? -1 : 1;
    if (x->yields != y->yields)
        return x->yields - y->yields;
    if (x->constant->line != y->constant->line)
        return x->constant->line < y->constant->line ? -1 : 1;
    return (x->constant->name > y->constant->name) - (x->constant->name < y->constant->name);
}

/* A header does not say which of its constants are ids, so an id with several is "A or B". */
static void list_names(struct dc_names *names, const struct candidate *candidates, size_t count)
{
    char *end = names->text;
    const struct candidate *first = NULL;
    for (const struct candidate *next = candidates; next < candidates + count; next++) {
        if (!first || first->id != next->id) {
            first = next;
            names->entries[names->count++] =
                (struct dc_name){next->id, next->constant->line, ++end};
        } else if (next->yields == first->yields) {
            end = stpcpy(end, " or ");
        } else {
            continue;
        }
        end = mempcpy(end, next->constant->name, (size_t)next->constant->name_length);
    }
}

static void collect(struct dc_names *names, struct header *header)
{
    size_t most = dc_map_count(&header->constants) + 1;
    struct candidate *candidates = dc_allocate(header->error, most * sizeof *candidates);
    size_t count = 0;
    size_t bytes = 2;
    for (struct dc_c_constant *constant = NULL;
         candidates && (constant = dc_map_next(&header->constants, constant));) {
        const char *body = constant->body;
        int64_t value = constant->value;
        bool is_known = !body || (dc_c_evaluate(&header->constants, &body, &value) && !*body);
        if (is_known && !constant->is_doubtful && value >= 0 && value <= UINT32_MAX)
            candidates[count++] = (struct candidate){(uint32_t)value, yields(constant), constant};
        bytes += (size_t)constant->name_length + strlen(" or ");
    }
    names->entries = dc_allocate(header->error, most * sizeof *names->entries);
    names->text = dc_allocate(header->error, bytes);
    if (candidates && !header->error->failed) {
        qsort(candidates, count, sizeof *candidates, compare_candidates);
        list_names(names, candidates, count);
    }
    free(candidates);
}

void dc_read_c_header(struct dc_names *names, struct dc_error *error, char *text)
{
    for (char *at = text; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? ' ' : '\n';
    blank_comments_and_strings(text);
    struct header header = {error, .counted = text, .line = 1};
    char *copy = dc_copy_text(error, text);
    if (copy)
        read_directives(&header, text, copy);
    header.counted = text;
    header.line = 1;
    read_enums(&header, text);
    collect(names, &header);
    dc_map_clear(&header.constants);
    free(copy);
}
