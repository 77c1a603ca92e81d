/* Decodes diagconv's own marker packets. See formats/marker_packet.h. */
#include "diag_log.h"
#include "map.h"
#include "marker_feed.h"
#include "marker_packet.h"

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
};

struct decoder {
    struct dc_marker_feed feed;
    struct dc_marker_block block; /* of the packet at hand */
    struct dc_marker markers[64];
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

/* DLF has no checksum, so damage inside a payload shows only in the entries. Where the reader
 * saw damage nearby, it takes less to distrust them. */
static bool markers_are_garbled(const struct packet *packet)
{
    struct dc_cursor in = packet->entries;
    struct dc_marker_entry entry;
    size_t counter_bytes =
        sizeof(uint64_t) * (size_t)__builtin_popcount(packet->header.counter_mask);
    uint64_t ticks = 0;
    for (size_t index = 0;
         index < packet->header.entries && dc_read_marker_entry(&in, 0, &entry, NULL) &&
         dc_take(&in, counter_bytes);
         index++) {
        bool is_odd = !is_known_type(entry.type) || entry.ticks < ticks;
        if (entry.reserved || !entry.type || (is_odd && packet->record->suspect))
            return true;
        /* Only a thread that counts packets can know what its lookups cost. */
        bool counts_packets = dc_has_counter(packet->header.counter_mask, DC_PACKETS_COUNTER);
        if (entry.event > UINT32_MAX &&
            (!is_known_type(entry.type) || (entry.lookup_packets && !counts_packets)))
            return true;
        ticks = entry.ticks;
    }
    return false;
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
    return has_width && !markers_are_garbled(packet) ? NULL : &damaged_packet;
}

/* Feeds the markers so far. The rest of the packet goes on in a further block. */
static void feed_block(struct decoder *self, enum dc_marker_loss loss)
{
    self->block.loss = loss;
    dc_feed_block(&self->feed, &self->block);
    self->block.sequence.present = false;
    self->block.count = 0;
}

/* These two return false if the entry is cut short. */
static bool take_marker(struct dc_host *host, struct packet *packet)
{
    struct decoder *self = host->state;
    size_t left = packet->entries.left;
    struct dc_marker_entry entry;
    if (self->block.count == DC_COUNT(self->markers))
        feed_block(self, DC_NO_LOSS);
    struct dc_marker *marker = &self->markers[self->block.count];
    if (marker->counter_mask != packet->header.counter_mask) /* else all is overwritten below */
        *marker = (struct dc_marker){.counter_mask = packet->header.counter_mask};
    if (!dc_read_marker_entry(&packet->entries, marker->counter_mask, &entry, marker->counters))
        return false;
    if (!is_known_type(entry.type)) {
        host->report(host, &unknown_entry, self->block.offset, 1, left - packet->entries.left);
        feed_block(self, DC_LOSS_IN_THREAD);
        return true;
    }
    marker->event = entry.event;
    marker->type = DC_MARKER_START + (entry.type - DC_ENTRY_START);
    marker->ticks = entry.ticks;
    marker->clock_khz = entry.clock_khz;
    marker->value = entry.value;
    marker->lookup_packets = entry.lookup_packets;
    self->block.count++;
    return true;
}

static bool take_name(struct dc_host *host, struct packet *packet)
{
    const struct decoder *self = host->state;
    size_t left = packet->entries.left;
    struct dc_name_entry entry;
    if (!dc_read_name_entry(&packet->entries, &entry))
        return false;
    struct dc_marker_name name = {
        self->block.key, entry.what == DC_NAME_OF_THREAD ? DC_THREAD_NAME : DC_EVENT_NAME,
        dc_is_site(&entry) ? dc_event_id_of_name(entry.text, entry.length) : entry.id,
        dc_data(entry.text, entry.length)};
    if (entry.what == DC_SITE_OF_SCOPE) {
        name.file = dc_data(entry.file, entry.file_length);
        name.line = entry.id;
    }
    if (entry.what >= DC_NAME_OF_EVENT && entry.what <= DC_SITE_OF_OTHER_MARKER)
        dc_feed_name(&self->feed, &name);
    else
        host->report(host, &unknown_entry, self->block.offset, 1, left - packet->entries.left);
    return true;
}

static void take_entries(struct dc_host *host, struct packet *packet)
{
    bool holds_markers = packet->header.kind == DC_PACKET_OF_MARKERS;
    size_t left = packet->entries.left;
    for (size_t index = 0; index < packet->header.entries; index++) {
        if (holds_markers ? !take_marker(host, packet) : !take_name(host, packet))
            break;
        left = packet->entries.left;
    }
    /* A few bytes after the last entry are padding to a word. */
    bool is_damaged = !dc_cursor_ok(&packet->entries) || left >= sizeof(uint64_t);
    host->report(host, &damaged_packet, packet->record->offset, is_damaged, left);
    feed_block(host->state, is_damaged && holds_markers ? DC_LOSS_IN_THREAD : DC_NO_LOSS);
}

static void open_or_close(struct dc_host *host, const struct packet *packet)
{
    struct dc_map *openings = &((struct decoder *)host->state)->openings;
    const uint32_t *run = &packet->header.run;
    struct opening *opening = dc_map_find(openings, run, sizeof *run);
    if (!opening)
        opening = dc_map_add(openings, run, sizeof *run, sizeof *opening);
    if (opening)
        *opening =
            (struct opening){packet->record->offset, packet->header.kind == DC_OPENING_PACKET};
    else
        host->fail(host, "out of memory");
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    struct decoder *self = host->state;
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
    self->block = (struct dc_marker_block){
        .key = {DC_FROM_MARKER_PACKETS, header->run, header->thread},
        .offset = record->offset,
        /* One garbled tick could pass for the best tie to UTC. */
        .utc_us = record->time_ns == DC_NO_TIME || record->suspect ? DC_NO_TIME : record->utc_us,
        .sequence = dc_uint(header->sequence),
        .dropped = header->dropped,
        .ticks_per_second = header->ticks_per_second,
        .call_packets = header->call_packets,
        .markers = self->markers,
    };
    memset(self->block.missing_bits, header->counter_bits == 32 ? 32 : 0, DC_COUNTERS);
    take_entries(host, &packet);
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
