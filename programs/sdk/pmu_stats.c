#include "pmu_stats.h"

#include "syntax.h"

#include <math.h>
#include <stdlib.h>

static char *copy_of(struct dc_error *error, struct dc_cell text)
{
    return text.present ? dc_format(error, "%.*s", (int)text.length, text.as.text) : NULL;
}

void pmu_stats_describe(struct pmu_stats *stats, struct dc_error *error, struct dc_row event)
{
    struct event_total *total = &stats->events[dc_cell_named(event, "event").as.u % EVENTS];
    total->name = copy_of(error, dc_cell_named(event, "name"));
    total->unit = copy_of(error, dc_cell_named(event, "unit"));
    total->description = copy_of(error, dc_cell_named(event, "description"));
}

void pmu_stats_add(struct pmu_stats *stats, struct sample_block *block)
{
    const struct held_column *durations = column_named(block, "duration_s");
    const struct held_column *pcycles = column_named(block, "pcycles");
    struct dc_row_list list;
    dc_list_row_set(&list, block->trusted);
    for (const uint16_t *row = list.rows; row < list.rows + list.count; row++) {
        const double seconds = number_at(durations, *row);
        stats->seconds += seconds;
        stats->pcycles += number_at(pcycles, *row);
        const struct event_total *previous = NULL;
        const struct held_column *pair = block->counters;
        for (int counter = 0; counter < COUNTERS; counter++, pair += 2) {
            struct event_total *total = &stats->events[pair[0].values[*row] % EVENTS];
            if (total == previous)
                continue;
            total->occurs = true;
            total->count += (uint32_t)pair[1].values[*row];
            total->seconds += seconds;
            previous = total;
        }
    }
}

static double scaled(double count, double seconds, double least)
{
    return seconds > 0 ? floor(count * (least / seconds)) : count;
}

static void write_field(struct dc_writer *writer, const char *text)
{
    dc_write_char(writer, ',');
    if (text)
        dc_write_csv_text(writer, text, strlen(text));
}

void pmu_stats_write(const struct pmu_stats *stats, struct dc_error *error, const char *folder)
{
    double least = stats->seconds;
    for (const struct event_total *total = stats->events + 1; total < stats->events + EVENTS;
         total++)
        least = total->seconds > 0 && total->seconds < least ? total->seconds : least;
    struct dc_writer *writer = dc_writer_create(error, folder, "pmuStats.csv");
    if (!writer)
        return;
    dc_write_format(writer,
                    "PMU Index, Name, Value, Group, Description\n"
                    "Measured time, Time in ms, %.6f,\n"
                    "Pcycles, Processor cycles, %.0f,\n",
                    least * 1e3, scaled(stats->pcycles, stats->seconds, least));
    for (unsigned event = 0; event < EVENTS; event++) {
        const struct event_total *total = &stats->events[event];
        if (!total->occurs)
            continue;
        dc_write_format(writer, "0x%x", event);
        write_field(writer, total->name ? total->name : "(null)");
        dc_write_format(writer, ",%.0f", scaled(total->count, total->seconds, least));
        write_field(writer, total->unit);
        write_field(writer, total->description);
        dc_write_char(writer, '\n');
    }
    dc_writer_close(writer);
}

void pmu_stats_free(struct pmu_stats *stats)
{
    for (size_t event = 0; event < EVENTS; event++) {
        free(stats->events[event].name);
        free(stats->events[event].unit);
        free(stats->events[event].description);
    }
}
