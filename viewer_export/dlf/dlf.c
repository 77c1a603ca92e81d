/* Writes the log records of every table that offers some as packets.dlf, for QXDM and QCAT.
 *
 * A table offers records by having a column of the role DC_LOG_RECORD. A DLF file is such records
 * back to back. DC_LABEL gives a record's log code, and DC_LANE its SIM. */
#include "plugin_support.h"
#include "row.h"
#include "sink_plugin.h"
#include "writer.h"

#include <stdlib.h>
#include <strings.h>

#define SEPARATORS ",; \t\n"

enum { CODES = UINT16_MAX + 1 };

struct dlf {
    struct dc_sink sink;
    struct dc_host *host;
    struct dc_writer *file;
    const bool *is_chosen; /* by log code; NULL if all are */
    bool has_records, mixes_sims;
    struct dc_cell first_sim;
};

/* Moves past a code such as 0xB0C0. The 0x is required, as 1476 could be decimal or hex. Returns
 * CODES if there is no code. */
static unsigned long read_code(const char **text)
{
    char *end = NULL;
    if (strncasecmp(*text, "0x", 2) != 0)
        return CODES;
    unsigned long code = strtoul(*text, &end, 16);
    *text = end;
    return code < CODES ? code : CODES;
}

/* Returns the codes that the option lists, or NULL if it is not set. */
static void *prepare(struct dc_host *host)
{
    struct dc_cell list = host->option(host, "codes");
    bool *is_chosen = list.present ? dc_checked(host, calloc(CODES, sizeof *is_chosen)) : NULL;
    if (!is_chosen)
        return NULL;
    const char *rest = list.as.text + strspn(list.as.text, SEPARATORS);
    do {
        unsigned long first = read_code(&rest);
        unsigned long last = first;
        if (*rest == '-') {
            rest++;
            last = read_code(&rest);
        }
        if (first > last || last == CODES || strcspn(rest, SEPARATORS)) {
            host->fail(host, "dlf.codes takes log codes and ranges of them, from 0x0000 to 0xFFFF, "
                             "as in 0xB0C0,0xB0E0-0xB0EF");
            free(is_chosen);
            return NULL;
        }
        memset(is_chosen + first, true, last - first + 1);
    } while (*(rest += strspn(rest, SEPARATORS)));
    return is_chosen;
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    (void)sink;
    return table->role_column[DC_LOG_RECORD][DC_TIME] != DC_NO_COLUMN;
}

static void write_row(struct dc_sink *sink, const struct dc_table *table, const struct dc_cell *row)
{
    struct dlf *self = (struct dlf *)sink;
    struct dc_cell record = dc_role_cell(table, row, DC_LOG_RECORD, DC_TIME);
    struct dc_cell code = dc_role_cell(table, row, DC_LABEL, DC_TIME);
    struct dc_cell sim = dc_role_cell(table, row, DC_LANE, DC_TIME);
    if (!record.present ||
        (self->is_chosen && !(code.present && code.as.u < CODES && self->is_chosen[code.as.u])))
        return;
    if (!self->first_sim.present)
        self->first_sim = sim;
    self->mixes_sims |= sim.present && sim.as.u != self->first_sim.as.u;
    self->has_records = true;
    dc_write(self->file, record.as.text, record.length);
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    (void)overview;
    struct dlf *self = (struct dlf *)sink;
    struct dc_host *host = self->host;
    dc_writer_close(self->file);
    self->file = NULL;
    host->rows->advise(host, self->has_records
                                 ? "packets.dlf holds the subscriber's identities, as the log does"
                                 : "packets.dlf is empty: no log packet is left to write");
    if (self->mixes_sims)
        host->rows->advise(host, "packets.dlf mixes the packets of several SIMs, as its format "
                                 "cannot say which SIM a packet is of");
}

static void free_sink(struct dc_sink *sink)
{
    dc_writer_close(((struct dlf *)sink)->file);
    free(sink);
}

struct dc_sink *dc_open_export(struct dc_error *error, struct dc_host *host)
{
    struct dlf *self = dc_allocate(error, sizeof *self);
    if (!self)
        return NULL;
    self->sink = (struct dc_sink){open_table, write_row, finish, free_sink};
    self->host = host;
    self->is_chosen = host->prepared;
    self->file = dc_writer_create(error, host->rows->folder, "packets.dlf");
    return &self->sink;
}

static const struct dc_option options[] = {
    {"codes", "write only these log codes, as in 0xB0C0,0xB0E0-0xB0EF"},
    {0},
};

DC_SINK_PLUGIN(.name = "dlf", .description = "packets.dlf, the log packets for Qualcomm's tools",
               .options = options, .prepare = prepare, .discard = free,
               .takes_internal_tables = true);
