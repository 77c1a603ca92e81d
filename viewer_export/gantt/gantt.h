/* The spans of every table as gantt.csv, gantt.xml and gantt.svg. */
#ifndef DC_GANTT_H
#define DC_GANTT_H

#include "export.h"

struct dc_sink *dc_gantt_sink(struct dc_error *error, struct dc_export_settings settings);

#endif
