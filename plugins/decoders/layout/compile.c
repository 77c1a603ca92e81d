/* Compiles layout files into one program. Files that can be replaced come first: the search path
 * from its last folder to its first, and then the files that --layout gives. */
#include "compile.h"

#include "fields.h"
#include "layout_files.h"
#include "steps.h"
#include "tables.h"

#include <stdlib.h>

enum { MAX_EVENT_ID = 0xFFF, MAX_LAYOUTS = 1000 };

/* A layout replaces one of the same table and code from an earlier file of the search path.
 * If that was the only layout of a table that the new one does not share, it stays for the
 * analyses. */
static void add_layout(struct document *document, const xmlNode *element, struct layout *layout)
{
    struct program *program = document->compiler->program;
    const char *name = layout->root.table->name;
    for (struct layout **link = &program->layouts; *link; link = &(*link)->next) {
        const struct layout *earlier = *link;
        if (earlier->code != layout->code || strcmp(earlier->root.table->name, name) != 0)
            continue;
        if (earlier->is_given || earlier->file == layout->file)
            refuse(document, element, "there is already a table named %s for this code", name);
        struct table *table = earlier->root.table;
        if (table != layout->root.table && table->layout_count == 1 && !table->is_given) {
            table->is_hidden = true;
        } else {
            *link = earlier->next;
            table->layout_count--;
        }
        break;
    }
    layout->root.table->layout_count++;
    layout->next = program->layouts;
    program->layouts = layout;
}

static void compile_for_code(struct document *document, const xmlNode *element, uint32_t code)
{
    if (document->compiler->program->layout_count == MAX_LAYOUTS)
        refuse(document, element, "there may be up to %d layouts, ours included", MAX_LAYOUTS);
    struct layout *layout = allocate(document, sizeof *layout);
    if (!layout)
        return;
    *layout = (struct layout){.index = document->compiler->program->layout_count++,
                              .code = code,
                              .file = document->compiler->file_count,
                              .is_given = document->is_given};
    compile_steps(document, element, layout);
    if (!document->failed)
        add_layout(document, element, layout);
}

/* An element that lists several codes stands for a layout of each. */
static void compile_layout(struct document *document, const xmlNode *element)
{
    const char *codes = attribute(element, "code");
    const char *events = attribute(element, "event");
    if (!codes == !events)
        refuse(document, element, "a layout needs either the attribute 'code' or 'event'");
    for (const char *rest = codes ? codes : events; rest && *rest && !document->failed;) {
        uint64_t number = parse_integer(rest, &rest);
        if (codes && number > UINT16_MAX)
            refuse(document, element, "a log code is at most 0xFFFF");
        if (events && number > MAX_EVENT_ID)
            refuse(document, element, "an event id is at most %d", MAX_EVENT_ID);
        compile_for_code(document, element, (uint32_t)number + (events ? DC_DIAG_EVENT : 0));
    }
}

static void compile_file(struct compiler *compiler, const char *path, bool is_given)
{
    if (compiler->failed)
        return;
    struct document document = {compiler, path, is_given};
    const xmlNode *root = document_open(&document) ? xmlDocGetRootElement(document.xml) : NULL;
    compiler->file_count++;
    if (root && is_element(root, "layout")) {
        compile_layout(&document, root);
    } else {
        EACH_CHILD (&document, element, root) {
            if (is_element(element, "table"))
                compile_table(&document, element);
            else if (is_element(element, "encoding"))
                compile_encoding(&document, element);
            else
                compile_layout(&document, element);
        }
    }
    document_close(&document);
}

static void fail(struct compiler *compiler, const char *cause)
{
    compiler->host->fail(compiler->host, cause);
    compiler->failed = true;
}

/* One visit of the search path, for all its files or for the optional ones of one name. */
struct search {
    struct compiler *compiler;
    const char *name;
    bool has_found;
};

static void compile_if_sought(void *context, const char *path)
{
    struct search *search = context;
    if (search->name && strcmp(strrchr(path, '/') + 1, search->name) != 0)
        return;
    search->has_found = true;
    compile_file(search->compiler, path, false);
}

static bool compile_found(struct compiler *compiler, const char *subfolder, const char *name)
{
    struct search search = {compiler, name};
    struct dc_error error = {0};
    if (!dc_visit_layout_files(&error, subfolder, compile_if_sought, &search))
        fail(compiler, error.cause);
    return search.has_found;
}

static void compile_optional(struct compiler *compiler, const char *name)
{
    if (*name && !compile_found(compiler, DC_OPTIONAL_LAYOUTS, dc_path("%s.xml", name).text))
        fail(compiler, dc_path("layout.optional: no folder of the search path has %s/%.200s.xml",
                               DC_OPTIONAL_LAYOUTS, name)
                           .text);
}

static void compile_given(struct compiler *compiler, const char *path)
{
    compile_file(compiler, path, true);
}

static void for_each_in_option(struct compiler *compiler, const char *name, const char *separators,
                               void (*compile)(struct compiler *, const char *))
{
    struct dc_cell option = compiler->host->option(compiler->host, name);
    char *list = option.present ? allocate_in_program(compiler, option.length + 1) : NULL;
    for (char *rest = list ? memcpy(list, option.as.text, option.length) : NULL; rest;)
        compile(compiler, strsep(&rest, separators));
}

static void fill_buckets(struct program *program)
{
    for (struct layout *layout = program->layouts; layout; layout = layout->next) {
        struct layout **link = &program->buckets[layout->code % CODE_BUCKETS];
        while (*link)
            link = &(*link)->next_in_bucket;
        *link = layout;
    }
}

struct program *compile_program(struct dc_host *host)
{
    struct compiler compiler = {host, dc_checked(host, calloc(1, sizeof(struct program)))};
    if (!compiler.program)
        return NULL;
    compile_found(&compiler, ".", NULL);
    for_each_in_option(&compiler, "optional", ", ", compile_optional);
    for_each_in_option(&compiler, "layout", "\n", compile_given);
    if (!compiler.failed)
        complete_tables(&compiler);
    fill_buckets(compiler.program);
    xmlSchemaFree(compiler.schema);
    if (!compiler.failed)
        return compiler.program;
    discard_program(compiler.program);
    return NULL;
}

void discard_program(struct program *program)
{
    program_free(program);
    free(program);
}
