/* Decodes diagconv's own marker packets. See formats/marker_packet.h. */
#include "diag_log.h"
#include "marker_feed.h"
#include "plugin_support.h"

static const struct dc_problem foreign_packet = {
    "foreign_marker_packet", "a packet has the markers' log code but is not a marker packet"};
static const struct dc_problem newer_packet = {
    "unknown_marker_version", "a marker packet is of a version or kind that is not known here"};
static const struct dc_problem damaged_packet = {"damaged_marker_packet",
                                                 "a marker packet is garbled or cut short"};
static const struct dc_problem unknown_entry = {"unknown_marker_entry",
                                                "a marker or a name is of an unknown type"};
static const struct dc_problem unclosed_run = {
    "unclosed_marker_run", "the last markers of a process may be missing: it was killed, called "
                           "_exit or exec, or still runs"};

struct packet {
    const struct dc_record *record;
    struct dc_marker_header header;
    struct dc_cursor entries;
    size_t marker_bytes, marker_count; /* of those that are whole */
    bool has_unknown_types;
};

struct decoder {
    struct dc_marker_feed feed;
    struct dc_map openings; /* by run: its latest opening or closing packet */
};

struct opening {
    uint64_t offset;
    bool is_open;
};

static void start(struct dc_host *host)
{
    uint32_t code = (uint32_t)host->option(host, "code").as.u;
    host->claim(host, code, code);
    dc_marker_feed_open(&((struct decoder *)host->state)->feed, host);
}

static bool is_known_type(uint8_t type)
{
    return type >= DC_ENTRY_START && type <= DC_ENTRY_FLOW_END;
}

/* Counts the markers, and returns false if they are garbled. DLF has no checksum, so damage inside
 * a payload shows only in the entries. Where the reader saw damage nearby, it takes less to
 * distrust them. */
static bool survey_markers(struct packet *packet)
{
    /* Only a thread that counts packets can know what its lookups cost. */
    const bool counts_packets = dc_has_counter(packet->header.counter_mask, DC_PACKETS_COUNTER);
    const bool is_suspect = packet->record->suspect;
    const size_t size = packet->marker_bytes = dc_marker_entry_bytes(packet->header.counter_mask);
    const size_t room = packet->entries.left / size;
    packet->marker_count = packet->header.entries < room ? packet->header.entries : room;
    const uint8_t *end = packet->entries.at + packet->marker_count * size;
    uint64_t ticks = 0;
    for (const uint8_t *at = packet->entries.at; at < end; at += size) {
        const struct dc_marker_entry entry = dc_marker_entry_at(at);
        if (entry.reserved || (entry.lookup_packets && !counts_packets) ||
            (is_suspect && entry.ticks < ticks))
            return false;
        if (!is_known_type(entry.type)) {
            if (!entry.type || is_suspect || entry.event > UINT32_MAX)
                return false;
            packet->has_unknown_types = true;
        }
        ticks = entry.ticks;
    }
    return true;
}

static const struct dc_problem *fault_of(struct packet *packet)
{
    const struct dc_marker_header *header = &packet->header;
    bool is_whole = dc_read_marker_header(&packet->entries, &packet->header);
    if (header->magic != DC_MARKER_MAGIC)
        return &foreign_packet;
    if (!is_whole)
        return &damaged_packet;
    if (header->version != DC_MARKER_VERSION || !header->kind || header->kind > DC_CLOSING_PACKET)
        return &newer_packet;
    if (dc_opens_or_closes(header))
        return header->entries || packet->entries.left ? &damaged_packet : NULL;
    if (header->kind == DC_PACKET_OF_NAMES)
        return NULL;
    bool has_width =
        header->counter_bits == 32 || header->counter_bits == 64 || !header->counter_mask;
    return has_width && survey_markers(packet) ? NULL : &damaged_packet;
}

/* A few bytes after the last entry are padding to a word. */
static bool report_if_damaged(struct dc_host *host, const struct packet *packet, bool is_cut_short,
                              size_t bytes_left)
{
    bool is_damaged = is_cut_short || bytes_left >= sizeof(uint64_t);
    host->report(host, &damaged_packet, packet->record->offset, is_damaged, bytes_left);
    return is_damaged;
}

/* A marker of an unknown type is a loss, so the rest of the packet goes on in a further block. */
static void take_markers(struct dc_host *host, const struct packet *packet,
                         struct dc_marker_block *block)
{
    const struct decoder *self = host->state;
    const size_t size = packet->marker_bytes;
    const uint8_t *end = packet->entries.at + packet->marker_count * size;
    for (const uint8_t *at = block->entries; packet->has_unknown_types && at < end; at += size) {
        if (is_known_type(dc_marker_entry_at(at).type))
            continue;
        host->report(host, &unknown_entry, block->offset, 1, size);
        block->count = (size_t)(at - block->entries) / size;
        block->loss = DC_LOSS_IN_THREAD;
        dc_feed_block(&self->feed, block);
        block->sequence.present = false;
        block->entries = at + size;
    }
    bool is_damaged = report_if_damaged(host, packet, packet->marker_count < packet->header.entries,
                                        packet->entries.left - packet->marker_count * size);
    block->count = (size_t)(end - block->entries) / size;
    block->loss = is_damaged ? DC_LOSS_IN_THREAD : DC_NO_LOSS;
    dc_feed_block(&self->feed, block);
}

static void take_name(struct dc_host *host, const struct dc_marker_block *block,
                      const struct dc_name_entry *entry, size_t bytes)
{
    const struct decoder *self = host->state;
    struct dc_marker_name name = {
        block->key, entry->what == DC_NAME_OF_THREAD ? DC_THREAD_NAME : DC_EVENT_NAME,
        dc_is_site(entry) ? dc_event_id_of_name(entry->text, entry->length) : entry->id,
        dc_data(entry->text, entry->length)};
    if (entry->what == DC_SITE_OF_SCOPE) {
        name.file = dc_data(entry->file, entry->file_length);
        name.line = entry->id;
    }
    if (entry->what >= DC_NAME_OF_EVENT && entry->what <= DC_SITE_OF_OTHER_MARKER)
        dc_feed_name(&self->feed, &name);
    else
        host->report(host, &unknown_entry, block->offset, 1, bytes);
}

/* The block has no markers, but carries the packet's sequence number. */
static void take_names(struct dc_host *host, const struct packet *packet,
                       const struct dc_marker_block *block)
{
    struct dc_cursor in = packet->entries;
    struct dc_name_entry entry;
    size_t left = in.left;
    for (size_t index = 0; index < packet->header.entries && dc_read_name_entry(&in, &entry);
         index++) {
        take_name(host, block, &entry, left - in.left);
        left = in.left;
    }
    report_if_damaged(host, packet, !dc_cursor_ok(&in), left);
    dc_feed_block(&((struct decoder *)host->state)->feed, block);
}

static void open_or_close(struct dc_host *host, const struct packet *packet)
{
    struct dc_map *openings = &((struct decoder *)host->state)->openings;
    const uint32_t *run = &packet->header.run;
    struct opening *opening = dc_map_value(host, openings, run, sizeof *run, sizeof *opening);
    if (opening)
        *opening =
            (struct opening){packet->record->offset, packet->header.kind == DC_OPENING_PACKET};
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    struct packet packet = {record, .entries = dc_cursor_over(record->payload, record->length)};
    const struct dc_marker_header *header = &packet.header;
    const struct dc_problem *fault = fault_of(&packet);
    if (fault) {
        /* If it was a thread's, that thread's next sequence number will show the gap. */
        host->report(host, fault, record->offset, 1, DC_LOG_HEADER_BYTES + record->length);
        return;
    }
    if (dc_opens_or_closes(header)) {
        open_or_close(host, &packet);
        return;
    }
    struct dc_marker_block block = {
        .key = {DC_FROM_MARKER_PACKETS, header->run, header->thread},
        .offset = record->offset,
        /* One garbled tick could pass for the best tie to UTC. */
        .utc_us = record->time_ns == DC_NO_TIME || record->suspect ? DC_NO_TIME : record->utc_us,
        .sequence = dc_uint(header->sequence),
        .dropped = header->dropped,
        .ticks_per_second = header->ticks_per_second,
        .call_packets = header->call_packets,
        .counter_mask = header->counter_mask,
        .entries = packet.entries.at,
    };
    memset(block.missing_bits, header->counter_bits == 32 ? 32 : 0, DC_COUNTERS);
    if (header->kind == DC_PACKET_OF_MARKERS)
        take_markers(host, &packet, &block);
    else
        take_names(host, &packet, &block);
}

static void finish(struct dc_host *host)
{
    const struct dc_map *openings = &((struct decoder *)host->state)->openings;
    for (const struct opening *each = NULL; (each = dc_map_next(openings, each));)
        host->report(host, &unclosed_run, each->offset, each->is_open && !host->is_following, 0);
}

static void release(struct dc_host *host)
{
    dc_map_clear(&((struct decoder *)host->state)->openings);
}

static bool sequence_of(const struct dc_record *record, uint64_t *stream, uint32_t *number)
{
    struct dc_cursor in = dc_cursor_over(record->payload, record->length);
    struct dc_marker_header header;
    bool is_whole = dc_read_marker_header(&in, &header);
    *stream = (uint64_t)header.run << 32 | header.thread;
    *number = header.sequence;
    return is_whole && header.magic == DC_MARKER_MAGIC && !dc_opens_or_closes(&header);
}

static const struct dc_option options[] = {
    {"code", "the log code that carries markers", "0x0D1A", UINT16_MAX},
    {NULL},
};

DC_PLUGIN(.name = "marker", .version = DC_VERSION, .is_reusable = true,
          .description = "decodes the packets of the marker library", .family = "diag",
          .options = options, .state_size = sizeof(struct decoder), .start = start,
          .decode = decode, .finish = finish, .release = release, .sequence_of = sequence_of);
