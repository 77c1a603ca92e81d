/* Groups of columns that several sysMon tables have, in the order of their fields in samples.h. */
#ifndef DC_SAMPLE_COLUMNS_H
#define DC_SAMPLE_COLUMNS_H

#include "samples.h"

/* clang-format off */
#define DC_SAMPLE_COLUMNS \
    {"time_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s", \
     .description = "When the sampling period began."}, \
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, .unit = "s", \
     .description = "The length of the sampling period."}, \
    {"marker_bits", DC_CODE, .description = "A bit for each sysMon marker that was set."}, \
    {"stid_0", DC_UINT, \
     .description = "The software thread id that counters 0 to 3 watched, or 0 for all."}, \
    {"stid_1", DC_UINT, \
     .description = "The software thread id that counters 4 to 7 watched, or 0 for all."}, \
    {"island", DC_UINT, .description = "1 if the core was in island mode."}, \
    {"pcycles", DC_UINT, .title = "active cycles", .unit = "cycles", .description = "The cycles in which the core ran."}

#define DC_COUNTER_PAIR(number) \
    {"event_" #number, DC_CODE, .description = "The event that counter " #number " watched."}, \
    {"count_" #number, DC_UINT, .description = "What counter " #number " counted."}
#define DC_COUNTER_COLUMNS \
    DC_TIMESTAMP_COLUMN, \
    DC_COUNTER_PAIR(0), DC_COUNTER_PAIR(1), DC_COUNTER_PAIR(2), DC_COUNTER_PAIR(3), \
    DC_COUNTER_PAIR(4), DC_COUNTER_PAIR(5), DC_COUNTER_PAIR(6), DC_COUNTER_PAIR(7)

#define DC_CORE_CLOCK_COLUMN(meaning) \
    {"core_clock_mhz", DC_REAL, DC_COUNTER, .decimals = 3, .unit = "MHz", \
     .description = (meaning), .plot_group = "Load against the clock"}
#define DC_VOTE_COLUMN(name, meaning) \
    {name, DC_REAL, DC_COUNTER, .decimals = 3, .unit = "MHz", .description = (meaning), \
     .plot_group = "Votes and measured clocks"}
#define DC_LPMLA_COLUMN(name, part) \
    {name, DC_REAL, DC_COUNTER, .decimals = 3, .unit = "millions", \
     .description = "The vote of the low-power machine learning accelerator for " part "."}
#define DC_CLOCK_COLUMNS \
    DC_CORE_CLOCK_COLUMN("The clock of the core."), \
    DC_VOTE_COLUMN("bus_vote_mhz", "The vote for the bus clock."), \
    DC_VOTE_COLUMN("raw_bus_vote_mhz", "The vote for the bus clock, before any adjustment."), \
    DC_VOTE_COLUMN("static_core_vote_mhz", "The clients' fixed vote for the core clock."), \
    DC_VOTE_COLUMN("static_bus_vote_mhz", "The clients' fixed vote for the bus clock."), \
    DC_VOTE_COLUMN("raw_static_bus_vote_mhz", "The fixed bus vote, before any adjustment."), \
    DC_VOTE_COLUMN("dcvs_core_vote_mhz", "The vote of DCVS for the core clock."), \
    DC_VOTE_COLUMN("dcvs_bus_vote_mhz", "The vote of DCVS for the bus clock."), \
    DC_VOTE_COLUMN("dcvs_memory_vote_mhz", "The vote of DCVS for the memory clock."), \
    DC_VOTE_COLUMN("snoc_mhz", "The measured clock of the system's interconnect."), \
    DC_VOTE_COLUMN("bimc_mhz", "The measured clock of the memory controller."), \
    DC_LPMLA_COLUMN("lpmla_core_vote", "its core"), \
    DC_LPMLA_COLUMN("lpmla_ddr_vote", "main memory"), \
    DC_LPMLA_COLUMN("lpmla_tcm_vote", "tightly coupled memory")
/* clang-format on */

#endif
