#include "sample_columns.h"

/* Scripts find columns by these headings, so their stray blanks stay. */
/* clang-format off */
#define COUNTER(n, event, count) \
    {"PMU_" #n event, "event_" #n, HEX}, {"PMU_" #n count, "count_" #n, INTEGER}
#define COUNTERS(event, count) \
    COUNTER(0, event, count), COUNTER(1, event, count), COUNTER(2, event, count), \
    COUNTER(3, event, count), COUNTER(4, event, count), COUNTER(5, event, count), \
    COUNTER(6, event, count), COUNTER(7, event, count)
#define LPMLA_VOTES \
    {"LPMLA Core Clk vote", "lpmla_core_vote", .extra = "lpmla"}, \
    {"LPMLA DDR BW vote", "lpmla_ddr_vote", THREE_DECIMALS, .extra = "lpmla"}, \
    {"LPMLA Q6-TCM BW vote", "lpmla_tcm_vote", THREE_DECIMALS, .extra = "lpmla"}
/* clang-format on */

const struct column raw_columns[] = {
    {"Curr Time", "timestamp", CLOCK},
    {"Raw Timestamp", "timestamp", HEX},
    {" Sampling period(ms)", "period_ms", INTEGER},
    {"SysClock Time(ms)", "duration_s", MS, BLANK_BEFORE},
    {"pcycles", "pcycles", INTEGER, BLANK_BEFORE},
    {"Island", "island", INTEGER, .extra = "island"},
    COUNTERS("_Num", "_Val"),
    {"NPA Core Clk(Mhz)", "core_clock_mhz"},
    {"DSPPM Core vote(Mhz)", "static_core_vote_mhz"},
    {"DCVS Core vote(Mhz)", "dcvs_core_vote_mhz"},
    {"DCVS state", "dcvs_state", HEX},
    {"NPA bus vote(Mhz)", "bus_vote_mhz"},
    {"Raw NPA bus vote(Mhz)", "raw_bus_vote_mhz"},
    {"DSPPM bus vote(Mhz)", "static_bus_vote_mhz"},
    {"Raw DSPPM bus vote(Mhz)", "raw_static_bus_vote_mhz"},
    {"DCVS bus vote(Mhz)", "dcvs_bus_vote_mhz"},
    {"BLC transaction count", "bus_transactions", INTEGER},
    {"BLC latency count", "bus_latency_cycles", INTEGER},
    {"BLC latency(ns)", NULL, BUS_LATENCY},
    {"MarkerID_bits", "marker_bits", UPPER_HEX},
    {"MarkerID_values", NULL, MARKER_LIST},
    {"STID0[0-3]", "stid_0", INTEGER},
    {" STID1[4-7]", "stid_1", INTEGER},
    {"LPMLA Num ML Jobs", "lpmla_jobs", .extra = "lpmla"},
    {"LPMLA Total CU Cycle", "lpmla_compute_cycles", .extra = "lpmla"},
    {"LPMLA Total Job Done Cycles", "lpmla_job_done_cycles", .extra = "lpmla"},
    {"LPMLA Total DMA_Rd Wait CNTs", "lpmla_dma_read_waits", .extra = "lpmla"},
    LPMLA_VOTES,
    {NULL},
};

const struct column columns_before_metrics[] = {
    {"Sampling period(ms)", "period_ms", INTEGER},
    {"SysClock Time(ms)", "duration_s", MS, BLANK_BEFORE},
    {"TimeStamp", "timestamp", CLOCK, BLANK_BEFORE},
    {"Raw Timestamp", "timestamp", HEX, BLANK_BEFORE},
    {"MarkerID_bits", "marker_bits", UPPER_HEX, BLANK_BEFORE},
    {"MarkerID_values", NULL, MARKER_LIST},
    {"Island", "island", INTEGER, .extra = "island"},
    {"Effec Q6 Freq(MHz)", "effective_clock_mhz"},
    {"QDSP6 clk(MHz)", "core_clock_mhz", .spacing = BLANK_BEFORE},
    {"Bus Clk vote(MHz)", "bus_vote_mhz", .spacing = BLANK_BEFORE},
    {"Measured BIMC(MHz)", "bimc_mhz", .spacing = BLANK_BEFORE},
    {"Measured SNOC(MHz)", "snoc_mhz", .spacing = BLANK_BEFORE},
    {NULL},
};

const struct column columns_after_metrics[] = {
    {"Static QDSP6 vote(MHz)", "static_core_vote_mhz"},
    {" DCVS QDSP6 vote(MHz)", "dcvs_core_vote_mhz", .spacing = BLANK_BEFORE},
    {" Static Bus Clk vote(MHz)", "static_bus_vote_mhz", .spacing = BLANK_BEFORE},
    {" DCVS Bus Clk vote(MHz)", "dcvs_bus_vote_mhz", .spacing = BLANK_BEFORE},
    {"Total Available Heap GuestPD(MB)", "guest_heap_kb", MB},
    {"Max Available Heap GuestPD(MB)", "guest_heap_max_kb", MB},
    {"Total Available Heap AudioPD(MB)", "audio_heap_kb", MB, .extra = "audio_heap"},
    {"Max Available Heap AudioPD(MB)", "audio_heap_max_kb", MB, .extra = "audio_heap"},
    {"Total Available Heap SensorsPD(MB)", "sensors_heap_kb", MB, .extra = "sensors_heap"},
    {"Max Available Heap SensorsPD(MB)", "sensors_heap_max_kb", MB, .extra = "sensors_heap"},
    {"LPMLA Num ML Jobs", "lpmla_jobs", GAIN, .extra = "lpmla"},
    {"LPMLA CU Cycle", "lpmla_compute_cycles", GAIN, .extra = "lpmla"},
    {"LPMLA Job Done Cycles", "lpmla_job_done_cycles", GAIN, .extra = "lpmla"},
    {"LPMLA DMA_Rd Wait CNTs", "lpmla_dma_read_waits", GAIN, .extra = "lpmla"},
    LPMLA_VOTES,
    {NULL},
};

const struct column marker_columns[] = {
    {"Sample Count", NULL, LINE_NUMBER},
    {"Sampling Period(ms)", "period_ms", INTEGER},
    {"SysClock Ticks Time(ms)", "duration_s", FINE_MS},
    {"UImage Mode", "island", INTEGER},
    {"MarkerID", NULL, FILE_ID},
    {"TimeStamp", "timestamp", PADDED_CLOCK},
    {"Eff Q6 Freq(MHz)", "effective_clock_mhz"},
    {"DCVS State", "dcvs_state", BARE_HEX},
    {"Final DSP Clk(MHz)", "core_clock_mhz"},
    {"Final MemNoc Clk Vote(MHz)", "raw_bus_vote_mhz"},
    {"Final MemNoc Clk Projected(MHz)", "bus_vote_mhz"},
    {"MEASURED snoc_clk(MHz)", "snoc_mhz"},
    {"MEASURED bimc_clk(MHz)", "bimc_mhz"},
    {"Static DSP Clk Vote(MHz)", "static_core_vote_mhz"},
    {"Static MemNoc Clk Vote(MHz)", "raw_static_bus_vote_mhz"},
    {"Static MemNoc Clk Projected(MHz)", "static_bus_vote_mhz"},
    {"DCVS DSP Clk Vote(MHz)", "dcvs_core_vote_mhz"},
    {"DCVS Ahb Clk(MHz)", "dcvs_bus_vote_mhz"},
    {"DCVS MemNoc Clk Vote(MHz)", "dcvs_memory_vote_mhz"},
    {"MPPS", "mpps", TWO_DECIMALS_OR_EMPTY},
    {"AXI Cached64 RD BW(MBPS)", "axi_read_64_mbps", TWO_DECIMALS_OR_EMPTY},
    {"AXI Cached64 WR BW(MBPS)", "axi_write_64_mbps", TWO_DECIMALS_OR_EMPTY},
    {"AXI Cached128 RD BW(MBPS)", "axi_read_128_mbps", TWO_DECIMALS_OR_EMPTY},
    {"AXI Cached128 WR BW(MBPS)", "axi_write_128_mbps", TWO_DECIMALS_OR_EMPTY},
    {"ONE THREAD MPPS", "threads_1_mpps", TWO_DECIMALS_OR_EMPTY},
    {"ONE THREAD ACTIVE", "threads_1_mcps", TWO_DECIMALS_OR_EMPTY},
    {"TWO THREAD ACTIVE", "threads_2_mcps", TWO_DECIMALS_OR_EMPTY},
    {"THREE THREAD ACTIVE", "threads_3_mcps", TWO_DECIMALS_OR_EMPTY},
    {"FOUR THREAD ACTIVE", "threads_4_mcps", TWO_DECIMALS_OR_EMPTY},
    {"HVX MPPS", "hvx_mpps", TWO_DECIMALS_OR_EMPTY},
    {"HVX THREAD MPPS", "hvx_thread_mpps", TWO_DECIMALS_OR_EMPTY},
    {"", NULL, NOTHING},
    {NULL},
};

const struct column raw_island_columns[] = {
    {"Curr Time stamp", "timestamp", CLOCK},
    {" SysClock Time(ms)", "duration_s", MS},
    {"pcycles", "pcycles", INTEGER, BLANK_BEFORE},
    COUNTERS("_event", "_data"),
    {NULL},
};

const struct column island_columns[] = {
    {"SysClock Time(ms)", "duration_s", MS},
    {"TimeStamp", "timestamp", CLOCK, BLANK_BEFORE},
    {"Effec Q6 Freq(MHz)", "effective_clock_mhz", .spacing = BLANK_AFTER},
    {"MPPS", "mpps"},
    {"pCPP", "pcpp"},
    {"1T_CPP", "threads_1_cpp"},
    {"2T_CPP", "threads_2_cpp"},
    {"3T_CPP", "threads_3_cpp"},
    {"4T_CPP", "threads_4_cpp"},
    {"1T Packets", "threads_1_mpps"},
    {"2T Packets", "threads_2_mpps"},
    {"3T Packets", "threads_3_mpps"},
    {"4T Packets", "threads_4_mpps"},
    {"1T cycles", "threads_1_mcps"},
    {"2T cycles", "threads_2_mcps"},
    {"3T cycles", "threads_3_mcps"},
    {"4T cycles", "threads_4_mcps"},
    {"MIPS", "mips"},
    {"committed tc1/vx", "tc1_mips"},
    {"committed loads", "load_mips"},
    {"committed stores", "store_mips"},
    {"all branches", "branch_mips"},
    {"branches taken", "taken_branch_mips"},
    {"end loops", "end_loop_mips"},
    {"AHB_RD_BW", "ahb_read_mbps"},
    {"AXI_RD_BW", "axi_read_mbps"},
    {"AXI_WR_BW", "axi_write_mbps"},
    {"IU stalls", "iu_stall_mcps"},
    {"DU miss stalls", "du_miss_stall_mcps"},
    {"DU busy stalls", "du_busy_stall_mcps"},
    {"Reg Interlock stalls", "interlock_stall_mcps"},
    {"DU uncached stalls", "du_uncached_stall_mcps"},
    {"(null)", NULL},
    {NULL},
};
