/* The library on a port of our own, whose counters run as it is told. */
#include "logs.h"
#include "program.h"

#include <diagconv/marker.h>

struct machine {
    struct dcm_thread thread;
    uint64_t packets, ticks;
    int records_to_take; /* before it refuses them */
    size_t longest_record;
    struct bytes log;
};

enum { CALL_PACKETS = 10, WRITE_PACKETS = 7777 };

static void read_counters(void *context, uint64_t *values)
{
    struct machine *machine = context;
    values[0] = machine->packets += CALL_PACKETS;
    values[1] = 42;
}

static uint64_t read_ticks(void *context)
{
    return ((struct machine *)context)->ticks++;
}

static uint32_t read_clock(void *context)
{
    (void)context;
    return 576000;
}

static bool write_record(void *context, uint8_t *record, size_t length)
{
    struct machine *machine = context;
    if (!machine->records_to_take)
        return false;
    machine->records_to_take--;
    machine->packets += WRITE_PACKETS;
    machine->longest_record = length > machine->longest_record ? length : machine->longest_record;
    put(&machine->log, record, length);
    return true;
}

static struct machine *open_machine(struct dcm_setup setup)
{
    struct machine *machine = scratch(sizeof *machine);
    const struct dcm_port port = {read_counters,
                                  read_ticks,
                                  write_record,
                                  read_clock,
                                  machine,
                                  1000,
                                  DCM_PACKETS | DCM_USER_1,
                                  64};
    machine->records_to_take = INT32_MAX;
    setup.buffer = scratch(setup.buffer_bytes);
    assert_true(dcm_open(&machine->thread, &port, &setup));
    return machine;
}

static void mark_instants(struct machine *machine, uint32_t first, uint32_t count)
{
    for (uint32_t value = first; value < first + count; value++)
        dcm_instant(&machine->thread, 1, value);
}

TEST(markers_and_names_reach_the_tables)
{
    struct machine *machine = open_machine(
        (struct dcm_setup){.buffer_bytes = 1024, .thread_id = 5, .run_id = 9, .log_code = 0x0D1B});
    dcm_start(&machine->thread, 1);
    dcm_instant(&machine->thread, 2, UINT32_MAX);
    dcm_end(&machine->thread, 1);
    assert_true(dcm_name_event(&machine->thread, 1, "fft"));
    assert_true(dcm_name_thread(&machine->thread, "audio"));
    assert_true(dcm_close(&machine->thread));
    assert_string_equal(
        rows_of(table_of(machine->log, "markers --strict --set marker.code=0x0D1B"),
                "time_s,run,thread,thread_name,event,type,clock_mhz,value,cycles,user_1"),
        "0.000000000,9,5,audio,fft,start,576.000,0,,42 "
        "0.001000000,9,5,audio,2,instant,576.000,4294967295,,42 "
        "0.002000000,9,5,audio,fft,end,576.000,0,,42");
}

TEST(net_packets_are_exact_across_flushes)
{
    struct machine *machine =
        open_machine((struct dcm_setup){.buffer_bytes = 5000, .max_record_bytes = 1024});
    dcm_start(&machine->thread, 1);
    mark_instants(machine, 0, 1000);
    machine->packets += 500;
    assert_true(dcm_flush(&machine->thread));
    dcm_end(&machine->thread, 1);
    dcm_close(&machine->thread);
    assert_in_range(machine->longest_record, 1000, 1024);
    assert_string_equal(rows_of(table_of(machine->log, "spans --strict"), "net_packets"), "500");
}

TEST(drops_are_counted_where_they_happened)
{
    struct machine *machine =
        open_machine((struct dcm_setup){.buffer_bytes = 1024, .flushes_by_hand = true});
    dcm_start(&machine->thread, 2);
    dcm_end(&machine->thread, 2);
    dcm_start(&machine->thread, 3);
    mark_instants(machine, 0, 100);
    dcm_flush(&machine->thread);
    dcm_end(&machine->thread, 3);
    mark_instants(machine, 0, 100);
    dcm_close(&machine->thread);
    assert_string_equal(rows_of(table_of(machine->log, "spans"), "status"), "ok gap");
    /* The buffer holds 24 entries, and the flush takes two. */
    assert_contains(problems_of(machine->log), text_of("dropped_markers:%d@", 204 - 24 - 22));
}

TEST(port_that_refuses_loses_nothing_that_was_buffered)
{
    struct machine *machine =
        open_machine((struct dcm_setup){.buffer_bytes = 4048, .max_record_bytes = 1024});
    machine->records_to_take = 2;
    mark_instants(machine, 0, 110);
    assert_false(dcm_flush(&machine->thread));
    assert_false(dcm_close(&machine->thread));
    machine->records_to_take = INT32_MAX;
    mark_instants(machine, 110, 1);
    assert_true(dcm_close(&machine->thread));
    struct sheet instants = where(table_of(machine->log, "markers"), "type", "instant");
    assert_int_equal(instants.rows, 101);
    for (size_t row = 0; row < instants.rows; row++)
        assert_int_equal(number(instants, row, "value"), row < 100 ? row : 110);
    assert_contains(problems_of(machine->log), "dropped_markers:10@");
}

TEST(long_name_is_cut_between_characters)
{
    struct machine *machine = open_machine((struct dcm_setup){.buffer_bytes = 1024});
    const char *start = memset(scratch(255), 'a', 254);
    dcm_name_event(&machine->thread, 1, text_of("%séé", start));
    mark_instants(machine, 0, 1);
    dcm_close(&machine->thread);
    assert_string_equal(rows_of(table_of(machine->log, "markers"), "event"), start);
}

TEST(thread_that_did_not_open_takes_calls_and_does_nothing)
{
    struct dcm_thread thread;
    assert_false(dcm_open(&thread, &(struct dcm_port){0}, &(struct dcm_setup){0}));
    dcm_start(&thread, 1);
    dcm_end(NULL, 1);
    assert_false(dcm_flush(&thread));
    assert_false(dcm_name_thread(&thread, "none"));
}

RUN_TESTS(CASE(markers_and_names_reach_the_tables), CASE(net_packets_are_exact_across_flushes),
          CASE(drops_are_counted_where_they_happened),
          CASE(port_that_refuses_loses_nothing_that_was_buffered),
          CASE(long_name_is_cut_between_characters),
          CASE(thread_that_did_not_open_takes_calls_and_does_nothing))
