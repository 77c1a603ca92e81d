/* The table `raw_samples`: all that a sample holds, and the clocks in force. */
#ifndef PMU_RAW_TABLE_H
#define PMU_RAW_TABLE_H

#include <diagconv/plugin.h>

struct dc_table *raw_table_declare(struct dc_host *host);

#endif
