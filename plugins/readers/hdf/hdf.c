/* Reads the log packets in QXDM's HDF files. See search.h. */
#include "diag_log.h"
#include "gap.h"
#include "hdlc.h"
#include "packets.h"
#include "search.h"

#include <strings.h>

enum {
    WINDOW_BYTES = 256 << 10,
    CONVINCING_STREAK = 3, /* packets of about one time, each after the other */
};

static const struct dc_problem undecoded_bytes = {
    "undecoded_bytes", "what an HDF file holds between its log packets, whose layout is not known"};

struct hdf {
    struct dc_packet_splitter splitter;
    struct dc_gap gap;
    uint64_t latest_stamp;
};

static bool has_hdf_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && strcasecmp(extension, ".hdf") == 0;
}

static int probe(const struct dc_sample *sample)
{
    struct dc_window window = {sample->start.data, sample->start.length, 0, sample->whole};
    size_t packets = 0;
    size_t framed_packets = 0;
    size_t packet_bytes = 0;
    size_t streak = 0;
    bool has_gap = false;
    uint64_t previous_stamp = 0;
    struct found_packet found;
    for (; find_packet(window, previous_stamp, &found); packets++) {
        window = dc_window_from(window, found.at + found.length);
        framed_packets += dc_frame_ends_soon(window.bytes, window.length);
        packet_bytes += found.length;
        has_gap |= found.at > 0;
        if (streak < CONVINCING_STREAK)
            streak = dc_stamps_are_near(found.stamp, previous_stamp) ? streak + 1 : 1;
        previous_stamp = found.stamp;
    }
    /* One packet alone may as well be a DIAG stream that is cut inside its first frame. */
    if (packets < 2)
        return packets && has_hdf_name(sample->name) ? 2 : 0;
    if (!has_gap && !found.at)
        return 100;
    if (2 * framed_packets >= packets) /* it is a DIAG stream, which holds the same packets */
        return 0;
    bool convinced = streak == CONVINCING_STREAK || 2 * packet_bytes > sample->start.length ||
                     (!has_gap && starts_with_cut_packet(window));
    return convinced ? 2 + (int)(96 * packet_bytes / sample->start.length) : 0;
}

static size_t take_packets(struct dc_host *host, struct dc_window window)
{
    struct hdf *hdf = host->state;
    size_t length = window.length;
    struct found_packet found;
    while (find_packet(window, hdf->latest_stamp, &found)) {
        hdf->latest_stamp = found.stamp;
        dc_gap_extend(&hdf->gap, window, found.at);
        dc_gap_close(&hdf->gap, host, &undecoded_bytes);
        dc_dispatch_packet(host, &hdf->splitter,
                           dc_cursor_over(window.bytes + found.at, found.length),
                           window.offset + found.at);
        window = dc_window_from(window, found.at + found.length);
    }
    bool is_cut = !hdf->gap.length && starts_with_cut_packet(window);
    dc_gap_extend(&hdf->gap, window, found.at);
    if (window.at_end)
        dc_gap_close(&hdf->gap, host, is_cut ? &dc_truncated_record : &undecoded_bytes);
    return length - window.length + found.at;
}

static void read_hdf(struct dc_host *host)
{
    dc_read_windows(host, WINDOW_BYTES, take_packets);
}

DC_PLUGIN(.name = "hdf", .version = DC_VERSION, .is_reusable = true,
          .description = "reads the log packets in HDF files", .family = "diag",
          .state_size = sizeof(struct hdf), .probe = probe, .read = read_hdf, .can_follow = true);
