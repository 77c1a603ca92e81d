/* sysMon records. Each starts with a u32 opcode, which fixes its length. wN is its Nth 32-bit word,
 * the opcode being w0. Timestamps are u64 counts of a 19.2 MHz clock.
 *
 *   header         w1 chip, w3 (bits 0-7 architecture, 8-11 variant, 12-15 L2 size), w4 subsystem
 *   sample         w1 markers, w2 period in ms, w3-4 timestamp of its end, w5 ticks, w6-7 low bytes
 *                  of eight event ids, w8 (two high bits of each id, then two STIDs), w9-16 counts,
 *                  w17 processor cycles, w18 heap, then what the opcode's flags call for
 *   NPA clocks     w1-2 timestamp, w3 core kHz; raw and final bus vote in w4 and w13, on the CDSP
 *                  in w5 and w14
 *   DCVS votes     w1 core, w2 bus, w3 memory, all kHz. 16 bytes longer on the CDSP
 *   DSPPM votes    w1-2 timestamp, w3 core, w6 bus, w7 raw bus; in the long form w8-10 for LPMLA.
 *                  16 bytes longer on the CDSP, with the bus in w10 and the raw bus in w11
 *   measured       w1 SNOC Hz, w2 BIMC Hz
 *   island setup   w1-3 event ids as in a sample, w4-5 timestamp
 *   island sample  w1-2 timestamp of its end, w3-10 counts, w11 processor cycles
 *   thread table   entries of 36 bytes, up to the next opcode
 *   DCVS client    see dc_read_dcvs_client
 *
 * The readers below take a cursor that starts after the opcode.
 */
#ifndef DC_SYSMON_RECORD_H
#define DC_SYSMON_RECORD_H

#include "cursor.h"

enum dc_sysmon_kind {
    DC_SYSMON_SAMPLE,
    DC_SYSMON_HEADER,
    DC_SYSMON_NPA,
    DC_SYSMON_DCVS,
    DC_SYSMON_DSPPM,
    DC_SYSMON_MEASURED,
    DC_SYSMON_CLIENT,
    DC_SYSMON_ISLAND_SETUP,
    DC_SYSMON_ISLAND_SAMPLE,
    DC_SYSMON_THREADS,
    DC_SYSMON_FILLER,
    DC_SYSMON_OTHER_UNIT,
    DC_SYSMON_UNKNOWN,
};

enum {
    DC_SYSMON_GAP = 0, /* no opcode: the code by which the reader tells of skipped damage */
    DC_OPCODE_BYTES = 4,
    DC_OLD_NPA_BYTES = 60,         /* as SDK 3.5 has it */
    DC_CDSP_VOTE_EXTRA_BYTES = 16, /* beyond the shape of a DCVS or DSPPM record */
    DC_THREAD_ENTRY_BYTES = 36,
    DC_THREAD_NAME_BYTES = 16,
    DC_PMU_COUNTERS = 8,
    DC_PMU_EVENTS = 1024,
    DC_SUBSYSTEM_CDSP = 3,
};

enum dc_sample_flag {
    DC_HAS_BUS_LATENCY = 0x1,
    DC_HAS_DCVS_STATE = 0x4,
    DC_IS_IN_ISLAND = 0x8,
    DC_HAS_AUDIO_HEAP = 0x40,
    DC_HAS_SENSORS_HEAP = 0x80,
    DC_HAS_LPMLA = 0x400,
};

struct dc_sysmon_shape {
    enum dc_sysmon_kind kind;
    uint32_t length;           /* with the opcode; of a thread table, without its entries */
    uint32_t timestamp_offset; /* 0 if it has none */
};

struct dc_sysmon_shape dc_sysmon_shape_of(uint32_t opcode);
/* Whether the word is an opcode, known or not. */
bool dc_is_sysmon_opcode(uint32_t word);

struct dc_sysmon_header {
    uint32_t chip, subsystem;
    uint8_t architecture, variant, l2_size;
};

void dc_read_sysmon_header(struct dc_cursor in, struct dc_sysmon_header *header);

struct dc_heap {
    uint16_t total_kb, largest_kb;
};

struct dc_pmu_reading {
    uint64_t timestamp;
    uint32_t ticks, pcycles, markers;
    uint16_t flags, period_ms;
    uint16_t events[DC_PMU_COUNTERS]; /* 0 for a counter that is not in use */
    uint32_t counts[DC_PMU_COUNTERS];
    uint8_t stids[2]; /* of the first four counters, and of the last four */
    struct dc_heap guest_heap, audio_heap, sensors_heap;
    uint32_t bus_transactions, bus_latency_cycles, dcvs_state, lpmla[4];
};

void dc_read_sysmon_sample(struct dc_cursor in, uint32_t opcode, struct dc_pmu_reading *reading);
/* These two fill in only what their record has. */
void dc_read_island_setup(struct dc_cursor in, struct dc_pmu_reading *reading);
void dc_read_island_sample(struct dc_cursor in, struct dc_pmu_reading *reading);

/* In kHz up to the DCVS votes, and after them in Hz or other single units. */
enum dc_clock_field {
    DC_CORE_CLOCK,
    DC_BUS_VOTE,
    DC_RAW_BUS_VOTE,
    DC_STATIC_CORE_VOTE,
    DC_STATIC_BUS_VOTE,
    DC_RAW_STATIC_BUS_VOTE,
    DC_DCVS_CORE_VOTE,
    DC_DCVS_BUS_VOTE,
    DC_DCVS_MEMORY_VOTE,
    DC_SNOC_CLOCK,
    DC_BIMC_CLOCK,
    DC_LPMLA_CORE_VOTE,
    DC_LPMLA_DDR_VOTE,
    DC_LPMLA_TCM_VOTE,
    DC_CLOCK_FIELDS,
};

struct dc_clocks {
    uint32_t known; /* a bit for each field */
    uint32_t values[DC_CLOCK_FIELDS];
};

/* Takes any record, and sets the fields that it has. */
void dc_read_clocks(struct dc_cursor in, enum dc_sysmon_kind kind, uint32_t subsystem,
                    struct dc_clocks *clocks);

struct dc_dcvs_client {
    uint64_t timestamp;
    uint32_t id, thread, core_vote_khz, bus_vote_khz, latency;
    uint8_t is_enabled, is_active, state, class, request;
    uint8_t corners[6]; /* target, minimum and maximum of the core, then of the bus */
};

void dc_read_dcvs_client(struct dc_cursor in, struct dc_dcvs_client *client);

struct dc_thread_entry {
    uint32_t id;
    struct dc_fixed_text name;
    uint16_t stid;
};

/* Returns false if the entry is cut short. */
bool dc_read_thread_entry(struct dc_cursor *in, struct dc_thread_entry *entry);

#endif
