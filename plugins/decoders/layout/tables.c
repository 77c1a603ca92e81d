#include "tables.h"

#include <stdio.h>

enum { MAX_GIVEN_TABLES = 200 };

static void add_leading_columns(struct document *document, struct table *table)
{
    static const struct dc_column leading[FIRST_INDEX_COLUMN] = {
        {"time_utc", DC_UTC, .description = "The time of day that the packet is stamped with."},
        {"time_s", DC_SECONDS, DC_START, DC_TIME, .decimals = 6, .unit = "s",
         .description = "The packet's time since the log began."},
        {"offset", DC_UINT, DC_OFFSET,
         .description = "The byte of the input at which the packet lies."},
        {"packet", DC_UINT, .description = "The packet's number among those of its code, from 0."},
    };
    const struct table *parent = table->parent;
    table->leading_count = parent ? parent->leading_count : FIRST_INDEX_COLUMN;
    memcpy(table->leading, parent ? parent->leading : leading,
           table->leading_count * sizeof *table->leading);
    size_t size = strlen(table->name) + sizeof "_index";
    char *index_name = parent ? allocate(document, size) : NULL;
    if (index_name) {
        snprintf(index_name, size, "%s_index", table->name);
        table->leading[table->leading_count++] = (struct dc_column){
            index_name, DC_UINT, .description = "The round of that repeat, from 0."};
    }
}

/* Else the clash would show only later, and with no line. Tables that came after release 0.1 are
 * not listed: they give way to a user's table of their name. */
static bool is_built_in_table(const char *name)
{
    static const char *const names[] = {
        "log_packets", "diag_events",  "diag_commands",  "messages", "markers",
        "spans",       "span_summary", "thread_summary", "gantt",    "findings"};
    for (size_t index = 0; index < DC_COUNT(names); index++) {
        if (strcmp(name, names[index]) == 0)
            return true;
    }
    return false;
}

static struct table *add_table(struct document *document, const xmlNode *element, const char *name,
                               struct table *parent)
{
    struct program *program = document->compiler->program;
    if (is_built_in_table(name))
        refuse(document, element, "diagconv has a table named %s itself", name);
    if (document->is_given && ++document->compiler->given_table_count > MAX_GIVEN_TABLES)
        refuse(document, element, "layouts may have up to %d tables", MAX_GIVEN_TABLES);
    struct table *table = document->failed ? NULL : allocate(document, sizeof *table);
    if (!table)
        return NULL;
    table->name = name;
    table->index = program->table_count++;
    table->parent = parent;
    add_leading_columns(document, table);
    struct table **link = &program->tables;
    while (*link)
        link = &(*link)->next;
    return *link = table;
}

/* A user's file may be older than a table of ours that has the same name. So a file given by
 * --layout shares our table only if it asks for that with a <table> element. So does any file for a
 * table that has `since`, and that element must then repeat it. */
static bool can_share(const struct document *document, const xmlNode *element,
                      const struct table *table)
{
    if (table->since)
        return table->listed_in == document->compiler->file_count ||
               attribute_is(element, "since", table->since);
    return !document->is_given || table->is_given || is_element(element, "table");
}

static struct table *find_table(const struct document *document, const xmlNode *element,
                                const char *name, bool *has_namesake)
{
    struct table *found = NULL;
    for (struct table *table = document->compiler->program->tables; table; table = table->next) {
        if (strcmp(table->name, name) != 0)
            continue;
        *has_namesake = true;
        found = can_share(document, element, table) ? table : found;
    }
    return found;
}

/* Rows can go to one table only if they have the same index columns. */
static bool can_stand_in(const struct table *table, const struct table *parent)
{
    return table->parent == parent ||
           (table->parent && parent && !table->parent->parent && !parent->parent);
}

static struct table *open_table(struct document *document, const xmlNode *element, const char *name,
                                struct table *parent)
{
    if (!name)
        return NULL;
    bool has_namesake = false;
    struct table *table = find_table(document, element, name, &has_namesake);
    bool takes_name = has_namesake && !table;
    if (!table)
        table = add_table(document, element, name, parent);
    else if (!can_stand_in(table, parent))
        refuse(document, element, "there is already a table named %s", name);
    if (!table || document->failed)
        return NULL;
    table->is_given |= document->is_given || takes_name;
    if (attribute(element, "description"))
        table->description = sentence_attribute(document, element, "description");
    if (attribute(element, "kind"))
        table->kind = attribute_is(element, "kind", "samples")   ? DC_SAMPLES
                      : attribute_is(element, "kind", "summary") ? DC_SUMMARY
                                                                 : DC_EVENTS;
    return table;
}

void compile_table(struct document *document, const xmlNode *element)
{
    struct table *table =
        open_table(document, element, name_attribute(document, element, "name"), NULL);
    if (!table)
        return;
    table->is_listed = true;
    table->listed_in = document->compiler->file_count;
    table->since = text_attribute(document, element, "since");
    EACH_CHILD (document, column, element)
        list_column(document, table, column);
}

struct table *table_for(const struct scope *scope, const xmlNode *element)
{
    return open_table(scope->document, element, name_attribute(scope->document, element, "table"),
                      scope->table);
}

static void complete_table(struct compiler *compiler, struct table *table)
{
    size_t count = table->leading_count;
    struct dc_column *columns =
        allocate_in_program(compiler, (count + table->variable_count) * sizeof *columns);
    table->field_slots = allocate_in_program(compiler, table->variable_count * sizeof(size_t));
    table->text_fields = allocate_in_program(compiler, table->variable_count * sizeof(size_t));
    if (!columns || !table->field_slots || !table->text_fields)
        return;
    memcpy(columns, table->leading, count * sizeof *columns);
    for (size_t place = 0; place < table->variable_count; place++) {
        const struct variable *variable = table->variables[place];
        if (variable->is_column) {
            if (variable->column.type == DC_TEXT)
                table->text_fields[table->text_count++] = count - table->leading_count;
            table->field_slots[count - table->leading_count] = variable->slot;
            columns[count++] = variable->column;
        }
    }
    table->schema = (struct dc_schema){
        .size = sizeof table->schema,
        .name = table->name,
        .kind = table->kind,
        .columns = columns,
        .column_count = count,
        .column_size = sizeof *columns,
        .description = table->description,
        .is_internal = table->is_hidden,
        .yields_name = !table->is_given,
    };
}

void complete_tables(struct compiler *compiler)
{
    for (struct table *table = compiler->program->tables; table; table = table->next)
        complete_table(compiler, table);
}
