#include "diag_log.h"

#include <diagconv/marker_hexagon.h>

enum { TICKS_PER_SECOND = 19200000, OWN_COUNTER_COUNT = 2 };

#ifdef DCM_HEXAGON_QEMU

enum {
    OWN_COUNTERS = DCM_PACKETS | DCM_INSTRUCTIONS,
    OWN_BITS = 32,
    FIRST_MORE = DCM_STALL_CYCLES
};

static inline void read_own_counters(void *context, uint64_t *values)
{
    (void)context;
    register uint32_t count __asm__("r0");
    __asm__ volatile(".word 0x6a14c000" : "=r"(count)); /* r0 = c20, which assemblers do not know */
    values[0] = count;
    __asm__ volatile(".word 0x6a15c000" : "=r"(count)); /* r0 = c21 */
    values[1] = count;
}

#else

enum { OWN_COUNTERS = DCM_PACKETS | DCM_CYCLES, OWN_BITS = 64, FIRST_MORE = DCM_INSTRUCTIONS };

static inline void read_own_counters(void *context, uint64_t *values)
{
    (void)context;
    __asm__ volatile("%0 = c19:18" : "=r"(values[0]));
    __asm__ volatile("%0 = c15:14" : "=r"(values[1]));
}

#endif

static void read_all_counters(void *context, uint64_t *values)
{
    const struct dcm_hexagon *firmware = context;
    read_own_counters(context, values);
    firmware->read_more_counters(firmware->context, values + OWN_COUNTER_COUNT);
}

static uint64_t read_ticks(void *context)
{
    (void)context;
    uint64_t ticks = 0;
    __asm__ volatile("%0 = c31:30" : "=r"(ticks));
    return ticks;
}

static uint32_t read_clock_khz(void *context)
{
    const struct dcm_hexagon *firmware = context;
    return firmware->read_clock_khz(firmware->context);
}

/* Stamped like a modem that has no network time, unless DIAG stamps it anew. */
static bool write_record(void *context, uint8_t *record, size_t length)
{
    const struct dcm_hexagon *firmware = context;
    dc_log_set_stamp(record,
                     dc_stamp_after(read_ticks(NULL), TICKS_PER_SECOND / DC_STEPS_PER_SECOND));
    return firmware->submit(firmware->context, record, length);
}

bool dcm_hexagon_open(struct dcm_thread *thread, struct dcm_hexagon *firmware,
                      const struct dcm_setup *setup)
{
    bool has_more = firmware->read_more_counters && firmware->more_counters;
    bool is_complete = firmware->submit && firmware->more_counters % FIRST_MORE == 0;
    struct dcm_port port;
    port.read_counters = has_more ? read_all_counters : read_own_counters;
    port.read_ticks = read_ticks;
    port.write_record = is_complete ? write_record : NULL;
    port.read_clock_khz = firmware->read_clock_khz ? read_clock_khz : NULL;
    port.context = firmware;
    port.ticks_per_second = TICKS_PER_SECOND;
    port.counters = OWN_COUNTERS | (has_more ? firmware->more_counters : 0);
    port.counter_bits = has_more ? 32 : OWN_BITS;
    return dcm_open(thread, &port, setup);
}
