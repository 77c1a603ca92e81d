#include "stids.h"

#include "padding.h"

#include <stdio.h>

enum { MOST_REMEMBERED_BYTES = 4 << 20 };

void stids_open(struct stids *stids, struct dc_host *host)
{
    static const struct dc_column columns[] = {
        {"thread", DC_UINT, .description = "The id of the thread."},
        {"thread_name", DC_TEXT, .description = "The name of the thread."},
        {"stid", DC_UINT,
         .description = "The software thread id by which the counters can single it out."},
    };
    static const struct dc_schema schema =
        DC_SCHEMA_WITH("stid_threads", DC_SUMMARY, columns,
                       .description = "A thread, and the STID that it runs under.");
    stids->table = host->declare(host, &schema);
}

static void add_name(struct stids *stids, const struct dc_thread_entry *entry)
{
    char *names = stids->names[entry->stid];
    size_t length = strlen(names);
    size_t room = sizeof stids->names[0] - length;
    if (entry->name.length && entry->name.length + sizeof ", " <= room)
        snprintf(names + length, room, "%s%.*s", length ? ", " : "", (int)entry->name.length,
                 entry->name.bytes);
}

void stids_take_thread_table(struct stids *stids, struct dc_host *host,
                             const struct dc_record *record)
{
    struct dc_cursor in = dc_cursor_over(record->payload, record->length);
    for (struct dc_thread_entry entry; dc_read_thread_entry(&in, &entry);) {
        /* Where damage follows the table, it may have begun in any entry. */
        if (record->suspect &&
            (entry.stid >= STIDS ||
             !dc_is_plain_name(entry.name.bytes, entry.name.length, DC_THREAD_NAME_BYTES)))
            break;
        const uint32_t key[] = {entry.id, entry.stid};
        if (dc_map_find(&stids->listed, key, sizeof key))
            continue;
        if (stids->listed.bytes < MOST_REMEMBERED_BYTES)
            dc_checked(host, dc_map_add(&stids->listed, key, sizeof key, 0));
        if (entry.stid < STIDS)
            add_name(stids, &entry);
        host->emit(host, stids->table,
                   (const struct dc_cell[]){dc_uint(entry.id),
                                            dc_data(entry.name.bytes, entry.name.length),
                                            dc_uint(entry.stid)});
    }
}
