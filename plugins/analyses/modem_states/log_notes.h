/* Findings about the log itself: it holds a stretch twice, or its clock was set back. */
#ifndef MODEM_LOG_NOTES_H
#define MODEM_LOG_NOTES_H

#include "moment.h"

struct log_notes {
    bool is_repeating;
    bool is_repeat_counted; /* the stretch that is being repeated has had a row in the window */
    uint64_t repeats, repeated_rows;
    int64_t first_repeat_ns;

    bool has_time;
    struct moment clock;
    uint64_t steps;
    int64_t step_from_ns, step_to_ns; /* of the first */
};

/* For each row that is passed over because it was in the log before. */
void note_repeated_row(struct dc_host *host, struct log_notes *self, int64_t time_ns);
/* For each other message and status. */
void note_time(struct dc_host *host, struct log_notes *self, int64_t time_ns);
void emit_log_notes(struct dc_host *host, const struct log_notes *self);

#endif
