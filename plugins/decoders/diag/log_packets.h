/* The tables `log_packets` and `packet_summary`: each log record, and their totals by code. */
#ifndef DIAG_LOG_PACKETS_H
#define DIAG_LOG_PACKETS_H

#include <diagconv/plugin.h>

enum { CODES_IN_A_BLOCK = 256 };

struct code_total {
    struct dc_cell name; /* looked up when the code first occurs */
    uint64_t count, bytes;
};

struct log_packets {
    struct dc_table *table;
    struct dc_table *records; /* the internal table that offers each packet whole */
    uint8_t *record;          /* room for one; NULL if nobody takes that table */
    bool has_begun;
    uint64_t *decoded; /* by code, counted by the host, and cleared as each block is made */
    /* A log uses few of the 65,536 codes, so a block is made only when one of its codes occurs. */
    struct code_total *blocks[DC_DIAG_EVENT / CODES_IN_A_BLOCK];
};

void start_log_packets(struct dc_host *host, struct log_packets *packets);
void take_log_packet(struct dc_host *host, struct log_packets *packets,
                     const struct dc_record *record);
void emit_packet_summary(struct dc_host *host, const struct log_packets *packets);
void free_log_packets(struct log_packets *packets);

/* The user's name for a log code, or else ours. */
struct dc_cell name_of_code(struct dc_host *host, uint32_t code);

#endif
