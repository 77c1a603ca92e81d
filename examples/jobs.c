/* A whole decoder. Log code 0x0D20 holds a job: u64 first packet, u64 last packet, its name.
 *
 *     cc -shared -fPIC -I core/include examples/jobs.c -o my-plugins/jobs.so
 */
#include <diagconv/plugin.h>

static const struct dc_column columns[] = {
    {"time_s", DC_SECONDS, DC_START, DC_TIME},
    {"job", DC_TEXT, DC_LABEL},
    {"start_packets", DC_UINT, DC_START, DC_PACKETS},
    {"end_packets", DC_UINT, DC_END, DC_PACKETS},
};
static const struct dc_schema schema = DC_SCHEMA("jobs", DC_SPANS, columns);
static const struct dc_problem short_job = {"short_job", "a job's record is too short"};

static void start(struct dc_host *host)
{
    host->claim(host, 0x0D20, 0x0D20);
    *(struct dc_table **)host->state = host->declare(host, &schema);
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    uint64_t packets[2]; /* little-endian, like this machine */
    if (record->length < sizeof packets) {
        host->report(host, &short_job, record->offset, 1, record->length);
        return;
    }
    memcpy(packets, record->payload, sizeof packets);
    const struct dc_cell row[] = {
        dc_time(record->time_ns),
        dc_data(record->payload + sizeof packets, record->length - sizeof packets),
        dc_uint(packets[0]),
        dc_uint(packets[1]),
    };
    host->emit(host, *(struct dc_table **)host->state, row);
}

DC_PLUGIN(.name = "jobs", .version = "1.0", .description = "lists jobs", .family = "diag",
          .state_size = sizeof(struct dc_table *), .decode = decode, .start = start);
