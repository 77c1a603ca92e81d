#include "sysmon_record.h"

enum { SAMPLE_FLAGS = 0xFFF, WORD = 4, LONGEST_ADSP_VOTE_BYTES = 44 };

static const struct {
    uint32_t first, last;
    struct dc_sysmon_shape shape;
} shapes[] = {
    {0xDEAD1111, 0xDEAD1111, {DC_SYSMON_THREADS, 4}},
    {0xDEAD1000, 0xDEAD1FFF, {DC_SYSMON_SAMPLE, 76, 12}},
    {0xDEAD5001, 0xDEAD5001, {DC_SYSMON_ISLAND_SAMPLE, 48, 4}},
    {0xDEAD5101, 0xDEAD5101, {DC_SYSMON_ISLAND_SETUP, 24, 16}},
    {0xDEAD2000, 0xDEAD2001, {DC_SYSMON_NPA, 64, 4}},
    {0xDEAD4000, 0xDEAD4001, {DC_SYSMON_DCVS, 24}},
    {0xDEAD8002, 0xDEAD8003, {DC_SYSMON_DSPPM, 32, 4}},
    {0xDEAD8004, 0xDEAD8004, {DC_SYSMON_DSPPM, 44, 4}},
    {0xDEAFBEEF, 0xDEAFBEEF, {DC_SYSMON_MEASURED, 12}},
    {0xDEAD3001, 0xDEAD3001, {DC_SYSMON_CLIENT, 92, 4}},
    {0xDEFFCEFF, 0xDEFFCEFF, {DC_SYSMON_HEADER, 20}},
    {0xDEFFCEEF, 0xDEFFCEEF, {DC_SYSMON_FILLER, 16}},
    {0xBEEFDEAF, 0xBEEFDEAF, {DC_SYSMON_OTHER_UNIT, 24}},  /* NPU clock */
    {0xDDEE0000, 0xDDEE00FF, {DC_SYSMON_OTHER_UNIT, 104}}, /* NPU */
    {0xFEEBCE00, 0xFEEBCEFF, {DC_SYSMON_OTHER_UNIT, 12}},  /* CPU and GPU */
};

static uint32_t tail_length(uint32_t opcode, enum dc_sysmon_kind kind)
{
    if (kind == DC_SYSMON_SAMPLE)
        return (opcode & DC_HAS_AUDIO_HEAP ? 4U : 0) + (opcode & DC_HAS_SENSORS_HEAP ? 4U : 0) +
               (opcode & DC_HAS_BUS_LATENCY ? 8U : 0) + (opcode & DC_HAS_DCVS_STATE ? 4U : 0) +
               (opcode & DC_HAS_LPMLA ? 16U : 0);
    if (opcode >> 16 == 0xDDEE)
        return opcode & 0x8 ? 24 : 0;
    return opcode >> 16 == 0xFEEB ? 68 * (opcode & 0xFF) : 0;
}

struct dc_sysmon_shape dc_sysmon_shape_of(uint32_t opcode)
{
    for (size_t index = 0; index < sizeof shapes / sizeof *shapes; index++) {
        if (opcode >= shapes[index].first && opcode <= shapes[index].last) {
            struct dc_sysmon_shape shape = shapes[index].shape;
            shape.length += tail_length(opcode, shape.kind);
            return shape;
        }
    }
    return (struct dc_sysmon_shape){DC_SYSMON_UNKNOWN};
}

bool dc_is_sysmon_opcode(uint32_t word)
{
    uint32_t high = word >> 16;
    return high == 0xDEAD || high == 0xDEAF || high == 0xDEFF ||
           (high >= 0xBEEF && dc_sysmon_shape_of(word).kind != DC_SYSMON_UNKNOWN);
}

void dc_read_sysmon_header(struct dc_cursor in, struct dc_sysmon_header *header)
{
    header->chip = dc_read_u32(&in);
    dc_take(&in, WORD); /* meaning unknown */
    uint32_t core = dc_read_u32(&in);
    header->architecture = (uint8_t)core;
    header->variant = core >> 8 & 15;
    header->l2_size = core >> 12 & 15;
    header->subsystem = dc_read_u32(&in);
}

static inline void read_events(struct dc_cursor *in, struct dc_pmu_reading *reading)
{
    uint64_t low_bytes = dc_read_u64(in);
    uint32_t high_bits = dc_read_u16(in);
#pragma GCC unroll 8
    for (int counter = 0; counter < DC_PMU_COUNTERS; counter++, low_bytes >>= 8, high_bits >>= 2)
        reading->events[counter] = (uint16_t)((high_bits & 3) << 8 | (low_bytes & 0xFF));
}

static inline void read_counts(struct dc_cursor *in, struct dc_pmu_reading *reading)
{
#pragma GCC unroll 8
    for (int counter = 0; counter < DC_PMU_COUNTERS; counter++)
        reading->counts[counter] = dc_read_u32(in);
    reading->pcycles = dc_read_u32(in);
}

static struct dc_heap read_heap(struct dc_cursor *in)
{
    uint32_t word = dc_read_u32(in);
    return (struct dc_heap){(uint16_t)word, (uint16_t)(word >> 16)};
}

void dc_read_sysmon_sample(struct dc_cursor in, uint32_t opcode, struct dc_pmu_reading *reading)
{
    *reading = (struct dc_pmu_reading){.flags = opcode & SAMPLE_FLAGS};
    reading->markers = dc_read_u32(&in);
    reading->period_ms = (uint16_t)dc_read_u32(&in);
    reading->timestamp = dc_read_u64(&in);
    reading->ticks = dc_read_u32(&in);
    read_events(&in, reading);
    reading->stids[0] = dc_read_u8(&in);
    reading->stids[1] = dc_read_u8(&in);
    read_counts(&in, reading);
    reading->guest_heap = read_heap(&in);
    if (opcode & DC_HAS_AUDIO_HEAP)
        reading->audio_heap = read_heap(&in);
    if (opcode & DC_HAS_SENSORS_HEAP)
        reading->sensors_heap = read_heap(&in);
    if (opcode & DC_HAS_BUS_LATENCY) {
        reading->bus_transactions = dc_read_u32(&in);
        reading->bus_latency_cycles = dc_read_u32(&in);
    }
    if (opcode & DC_HAS_DCVS_STATE)
        reading->dcvs_state = dc_read_u32(&in);
    for (int index = 0; index < 4 && opcode & DC_HAS_LPMLA; index++)
        reading->lpmla[index] = dc_read_u32(&in);
}

/* The third word is taken as the high bits of the event ids. The vendor's parser ignores it. */
void dc_read_island_setup(struct dc_cursor in, struct dc_pmu_reading *reading)
{
    read_events(&in, reading);
    dc_take(&in, 2);
    reading->timestamp = dc_read_u64(&in);
}

void dc_read_island_sample(struct dc_cursor in, struct dc_pmu_reading *reading)
{
    reading->timestamp = dc_read_u64(&in);
    read_counts(&in, reading);
}

void dc_read_clocks(struct dc_cursor in, enum dc_sysmon_kind kind, uint32_t subsystem,
                    struct dc_clocks *clocks)
{
    static const struct {
        enum dc_sysmon_kind kind;
        size_t word, cdsp_word; /* 0 if it is unknown there */
    } places[DC_CLOCK_FIELDS] = {
        [DC_CORE_CLOCK] = {DC_SYSMON_NPA, 3, 3},
        [DC_BUS_VOTE] = {DC_SYSMON_NPA, 13, 14},
        [DC_RAW_BUS_VOTE] = {DC_SYSMON_NPA, 4, 5},
        [DC_STATIC_CORE_VOTE] = {DC_SYSMON_DSPPM, 3, 3},
        [DC_STATIC_BUS_VOTE] = {DC_SYSMON_DSPPM, 6, 10},
        [DC_RAW_STATIC_BUS_VOTE] = {DC_SYSMON_DSPPM, 7, 11},
        [DC_DCVS_CORE_VOTE] = {DC_SYSMON_DCVS, 1, 1},
        [DC_DCVS_BUS_VOTE] = {DC_SYSMON_DCVS, 2, 2},
        [DC_DCVS_MEMORY_VOTE] = {DC_SYSMON_DCVS, 3, 3},
        [DC_SNOC_CLOCK] = {DC_SYSMON_MEASURED, 1, 1},
        [DC_BIMC_CLOCK] = {DC_SYSMON_MEASURED, 2, 2},
        [DC_LPMLA_CORE_VOTE] = {DC_SYSMON_DSPPM, 8, 0},
        [DC_LPMLA_DDR_VOTE] = {DC_SYSMON_DSPPM, 9, 0},
        [DC_LPMLA_TCM_VOTE] = {DC_SYSMON_DSPPM, 10, 0},
    };
    /* A DSPPM record shows its layout by its length, even where the header is lost. */
    bool is_cdsp = kind == DC_SYSMON_DSPPM ? WORD + in.left > LONGEST_ADSP_VOTE_BYTES
                                           : subsystem == DC_SUBSYSTEM_CDSP;
    bool is_misfit = subsystem == DC_SUBSYSTEM_CDSP && !is_cdsp;
    for (unsigned field = 0; field < DC_CLOCK_FIELDS; field++) {
        if (is_misfit && places[field].word != places[field].cdsp_word)
            continue;
        size_t word = is_cdsp ? places[field].cdsp_word : places[field].word;
        if (places[field].kind == kind && word && word * WORD <= in.left) {
            clocks->values[field] = dc_u32_at(in.at + (word - 1) * WORD);
            clocks->known |= 1U << field;
        }
    }
}

void dc_read_dcvs_client(struct dc_cursor in, struct dc_dcvs_client *client)
{
    client->timestamp = dc_read_u64(&in);
    client->id = dc_read_u32(&in);
    client->thread = dc_read_u32(&in);
    client->is_enabled = (uint8_t)dc_read_u16(&in);
    client->is_active = (uint8_t)dc_read_u16(&in);
    for (int index = 0; index < 6; index++) {
        client->corners[index] = dc_read_u8(&in);
        dc_take(&in, index == 2); /* padding after those of the core */
    }
    client->state = dc_read_u8(&in);
    client->core_vote_khz = dc_read_u32(&in);
    client->bus_vote_khz = dc_read_u32(&in);
    client->latency = dc_read_u32(&in);
    client->class = dc_read_u8(&in);
    dc_take(&in, 45); /* meaning unknown */
    client->request = dc_read_u8(&in);
}

bool dc_read_thread_entry(struct dc_cursor *in, struct dc_thread_entry *entry)
{
    entry->id = dc_read_u32(in);
    entry->name = dc_read_fixed_text(in, DC_THREAD_NAME_BYTES);
    dc_take(in, 6); /* meaning unknown */
    entry->stid = dc_read_u16(in);
    dc_take(in, 8); /* meaning unknown */
    return dc_cursor_ok(in);
}
