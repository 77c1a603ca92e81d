/* The library built for Hexagon, and run under QEMU. */
#include "diag_log.h"
#include "marker_packet.h"
#include "program.h"

#include <diagconv/marker.h>

#define BUILD "'" SOURCE_FOLDER "/scripts/build-hexagon' firmware -Werror "
#define PROGRAMS SOURCE_FOLDER "/tests/programs"
#define WORKLOAD                                                                                   \
    "'" SOURCE_FOLDER "'/examples/workload/workload.c '" SOURCE_FOLDER                             \
    "'/examples/workload/hexagon.c"

static struct bytes log_of(const char *sources)
{
    output_of(BUILD "%s && qemu-hexagon firmware >firmware.dlf", sources);
    return read_file("firmware.dlf");
}

TEST(loops_of_known_length_come_out_exactly_nested_or_not)
{
    struct sheet spans = table_of(log_of(WORKLOAD), "spans --strict");
    assert_string_equal(rows_of(where(spans, "event", "loop of 500"), "net_packets"), "500 500");
    assert_string_equal(rows_of(where(spans, "event", "loop of 1000"), "net_packets"), "1000 1000");
    assert_int_equal(where(spans, "event", "FFT").rows, 6);
    assert_int_equal(where(spans, "cycles", "").rows, spans.rows);
}

TEST(flushes_and_the_firmwares_own_counters_leave_net_packets_exact)
{
    struct bytes log = log_of("'" SOURCE_FOLDER "/tests/programs/hexagon_flushes.c'");
    struct sheet spans = table_of(log, "spans --strict");
    assert_int_equal(where(where(spans, "event", "1"), "net_packets", "1000").rows, 55);
    assert_int_equal(where(where(spans, "event", "2"), "net_packets", "500").rows, 50);
    assert_string_equal(row_of(spans, 0, "stall_cycles"), "4");
    assert_string_equal(cell(table_of(log, "markers"), 0, "clock_mhz"), "940.800");
}

static const char *net_packets_of_whole_spans(const char *flags)
{
    log_of(text_of("%s '%s/scopes_hexagon.c'", flags, PROGRAMS));
    return output_of("diagconv query --csv \"SELECT DISTINCT event, net_packets FROM spans "
                     "WHERE status = 'ok' ORDER BY 1\" firmware.dlf | xargs");
}

TEST(scopes_have_exact_net_packets_also_at_their_first_use)
{
    const char *exact = "event,net_packets 1,1000 2,200 inner,500 outer,1000 whole_function,100\n";
    assert_string_equal(net_packets_of_whole_spans("-DBY_HAND=true"), exact);
    assert_string_equal(net_packets_of_whole_spans("-fno-pic -fno-pie"), exact);
    struct bytes log = read_file("firmware.dlf");
    assert_int_equal(where(table_of(log, "spans --strict"), "status", "ok").rows, 30 * 2 * 5);
    assert_string_equal(rows_of(table_of(log, "flow_summary"), "event,count"), "flow,60");
    /* Each of the 30 logs can be read alone. */
    assert_string_equal(output_of("grep -ao outer firmware.dlf | wc -l"), "30\n");
}

/* The recorded logs are of the same code, marked with numbers and with scopes. */
TEST(scopes_and_numbered_markers_find_the_same_net_packets)
{
    static const char *const logs[][2] = {
        {FIXTURE("workload.dlf"), FIXTURE("stages.dlf")},
        {FIXTURE("workload_faster.dlf"), FIXTURE("stages_faster.dlf")}};
    for (size_t index = 0; index < DC_COUNT(logs); index++) {
        struct sheet numbered = table_of(read_file(logs[index][0]), "spans");
        struct sheet named = table_of(read_file(logs[index][1]), "spans");
        assert_string_equal(rows_of(where(named, "event", "FFT"), "net_packets"),
                            rows_of(where(numbered, "event", "FFT"), "net_packets"));
    }
}

static unsigned counters_in_log(void)
{
    return read_file("firmware.dlf").data[DC_LOG_HEADER_BYTES + DC_MARKER_MASK_OFFSET];
}

/* They read 0 under QEMU, but that shows them to be instructions that the core has. */
TEST(real_registers_that_stand_still_are_left_out)
{
    output_of("COUNTERS=hardware " BUILD WORKLOAD " && qemu-hexagon firmware >firmware.dlf");
    assert_string_equal(row_of(table_of(read_file("firmware.dlf"), "spans --strict"), 0,
                               "status,packets,cycles,instructions"),
                        "ok,,,");
    assert_int_equal(counters_in_log(), 0);
}

TEST(packet_counter_is_enabled_in_any_mode_and_only_a_dead_counter_is_left_out)
{
    /* The first span has 4 readings after its start. */
    static const struct {
        int mode, cycles_step;
        const char *counts;
    } cores[] = {
        {1 << 10, 10, "4,40,4"}, {1 << 11, 10, "4,40,4"}, {1 << 12, 0, "4,,4"},
        {0, 10, ",40,4"},        {0, 0, ",,4"},
    };
    output_of("for part in marker formats scripts; do cp -r '%s'/$part .; done && sed -i "
              "-e 's/__asm__.*c19:18.*/count = simulated_packets();/' "
              "-e 's/__asm__.*c15:14.*/count = simulated_cycles();/' marker/hexagon.c",
              SOURCE_FOLDER);
    for (size_t index = 0; index < DC_COUNT(cores); index++) {
        output_of("COUNTERS=hardware scripts/build-hexagon firmware -DMODE=%d -DCYCLES_STEP=%d "
                  "-include '%s/simulated_counters.h' '%s/hexagon_flushes.c' && "
                  "qemu-hexagon firmware >firmware.dlf",
                  cores[index].mode, cores[index].cycles_step, PROGRAMS, PROGRAMS);
        assert_string_equal(
            row_of(table_of(read_file("firmware.dlf"), "spans"), 0, "packets,cycles,stall_cycles"),
            cores[index].counts);
        assert_int_equal(counters_in_log(), (cores[index].mode ? DCM_PACKETS : 0) |
                                                (cores[index].cycles_step ? DCM_CYCLES : 0) |
                                                DCM_STALL_CYCLES);
    }
}

RUN_TESTS(CASE(loops_of_known_length_come_out_exactly_nested_or_not),
          CASE(flushes_and_the_firmwares_own_counters_leave_net_packets_exact),
          CASE(scopes_have_exact_net_packets_also_at_their_first_use),
          CASE(scopes_and_numbered_markers_find_the_same_net_packets),
          CASE(real_registers_that_stand_still_are_left_out),
          CASE(packet_counter_is_enabled_in_any_mode_and_only_a_dead_counter_is_left_out))
