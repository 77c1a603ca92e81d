#include "marker_feed.h"

#include "row.h"

#include <endian.h>

enum { SOURCE, RUN, THREAD, KEY_COLUMNS };
enum {
    OFFSET = KEY_COLUMNS,
    UTC,
    SEQUENCE,
    DROPPED,
    RATE,
    CALL_PACKETS,
    MISSING_BITS,
    LOSS,
    COUNTER_MASK,
    MARKERS
};
enum { WHAT = KEY_COLUMNS, ID, TEXT, SOURCE_FILE, SOURCE_LINE };

static const struct dc_column block_columns[] = {
    [SOURCE] = {"source", DC_UINT},
    [RUN] = {"run", DC_UINT},
    [THREAD] = {"thread", DC_UINT},
    [OFFSET] = {"offset", DC_UINT},
    [UTC] = {"time_utc", DC_UTC},
    [SEQUENCE] = {"sequence", DC_UINT},
    [DROPPED] = {"dropped", DC_UINT},
    [RATE] = {"ticks_per_second", DC_UINT},
    [CALL_PACKETS] = {"call_packets", DC_UINT},
    [MISSING_BITS] = {"missing_bits", DC_BYTES},
    [LOSS] = {"loss", DC_UINT},
    [COUNTER_MASK] = {"counter_mask", DC_UINT},
    [MARKERS] = {"markers", DC_BYTES},
};

/* The text is bytes, so that it is cut and compared as it was logged. */
static const struct dc_column name_columns[] = {
    [SOURCE] = {"source", DC_UINT},
    [RUN] = {"run", DC_UINT},
    [THREAD] = {"thread", DC_UINT},
    [WHAT] = {"what", DC_UINT},
    [ID] = {"id", DC_UINT},
    [TEXT] = {"text", DC_BYTES},
    [SOURCE_FILE] = {"file", DC_BYTES},
    [SOURCE_LINE] = {"line", DC_UINT},
};

static const struct dc_schema block_schema =
    DC_SCHEMA_WITH("marker_blocks", DC_EVENTS, block_columns, .is_internal = true);
static const struct dc_schema name_schema =
    DC_SCHEMA_WITH("marker_names", DC_EVENTS, name_columns, .is_internal = true);

void dc_marker_feed_open(struct dc_marker_feed *feed, struct dc_host *host)
{
    feed->host = host;
    feed->blocks = host->declare(host, &block_schema);
    feed->names = host->declare(host, &name_schema);
}

void dc_feed_block(const struct dc_marker_feed *feed, const struct dc_marker_block *block)
{
    const struct dc_cell row[DC_COUNT(block_columns)] = {
        [SOURCE] = dc_uint(block->key.source),
        [RUN] = dc_uint(block->key.run),
        [THREAD] = dc_uint(block->key.thread),
        [OFFSET] = dc_uint(block->offset),
        [UTC] = dc_time(block->utc_us),
        [SEQUENCE] = block->sequence,
        [DROPPED] = dc_uint(block->dropped),
        [RATE] = dc_uint(block->ticks_per_second),
        [CALL_PACKETS] = dc_uint(block->call_packets),
        [MISSING_BITS] = dc_data(block->missing_bits, sizeof block->missing_bits),
        [LOSS] = dc_uint(block->loss),
        [COUNTER_MASK] = dc_uint(block->counter_mask),
        [MARKERS] =
            dc_data(block->entries, block->count * dc_marker_entry_bytes(block->counter_mask)),
    };
    feed->host->emit(feed->host, feed->blocks, row);
}

void dc_feed_marker(const struct dc_marker_feed *feed, struct dc_marker_block block,
                    const struct dc_marker_entry *entry, const uint64_t counters[DC_COUNTERS])
{
    uint64_t words[DC_MARKER_ENTRY_HEAD_BYTES / sizeof(uint64_t) + DC_COUNTERS];
    uint64_t *word = words;
    *word++ = htole64((uint64_t)entry->type << 32 | entry->event);
    *word++ = htole64(entry->ticks);
    *word++ = htole64((uint64_t)entry->value << 32 | entry->clock_khz);
    for (unsigned mask = block.counter_mask; mask; mask &= mask - 1)
        *word++ = htole64(counters[__builtin_ctz(mask)]);
    block.entries = (const uint8_t *)words;
    block.count = 1;
    dc_feed_block(feed, &block);
}

void dc_feed_name(const struct dc_marker_feed *feed, const struct dc_marker_name *name)
{
    const struct dc_cell row[DC_COUNT(name_columns)] = {
        [SOURCE] = dc_uint(name->key.source),
        [RUN] = dc_uint(name->key.run),
        [THREAD] = dc_uint(name->key.thread),
        [WHAT] = dc_uint(name->what),
        [ID] = dc_uint(name->id),
        [TEXT] = name->text,
        [SOURCE_FILE] = name->file,
        [SOURCE_LINE] = dc_uint(name->line),
    };
    feed->host->emit(feed->host, feed->names, row);
}

static bool is_of(const struct dc_table *table, const struct dc_schema *schema)
{
    return table->is_internal && dc_is_table(table, schema->name) &&
           table->column_count == schema->column_count;
}

bool dc_is_marker_block_table(const struct dc_table *table)
{
    return is_of(table, &block_schema);
}

bool dc_is_marker_name_table(const struct dc_table *table)
{
    return is_of(table, &name_schema);
}

static struct dc_thread_key key_of(const struct dc_cell *row)
{
    return (struct dc_thread_key){(uint32_t)(row[SOURCE].as.u % DC_MARKER_SOURCES),
                                  (uint32_t)row[RUN].as.u, (uint32_t)row[THREAD].as.u};
}

struct dc_marker_block dc_marker_block_of(const struct dc_cell *row)
{
    struct dc_marker_block block = {
        .key = key_of(row),
        .offset = row[OFFSET].as.u,
        .utc_us = row[UTC].present ? row[UTC].as.i : DC_NO_TIME,
        .sequence = row[SEQUENCE],
        .dropped = (uint32_t)row[DROPPED].as.u,
        .ticks_per_second = (uint32_t)row[RATE].as.u,
        .call_packets = (uint32_t)row[CALL_PACKETS].as.u,
        .loss = (enum dc_marker_loss)row[LOSS].as.u,
        .counter_mask = (uint8_t)row[COUNTER_MASK].as.u,
        .entries = (const uint8_t *)row[MARKERS].as.text,
    };
    block.count = row[MARKERS].length / dc_marker_entry_bytes(block.counter_mask);
    memcpy(block.missing_bits, row[MISSING_BITS].as.text, sizeof block.missing_bits);
    return block;
}

struct dc_marker_name dc_marker_name_of(const struct dc_cell *row)
{
    return (struct dc_marker_name){key_of(row),      (enum dc_named)row[WHAT].as.u,
                                   row[ID].as.u,     row[TEXT],
                                   row[SOURCE_FILE], (uint32_t)row[SOURCE_LINE].as.u};
}
