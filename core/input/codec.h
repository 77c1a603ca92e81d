/* The compression formats, each through its own library.
 *
 * libarchive has filters for them too, but those drop up to 128 KiB before the end of a stream that
 * is cut off, and do not check gzip's CRC. */
#ifndef DC_CODEC_H
#define DC_CODEC_H

#include "layer.h"

#include <bzlib.h>
#include <lzma.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

union dc_codec_state {
    z_stream gzip;
    lzma_stream xz;
    bz_stream bzip2;
    ZSTD_DStream *zstd;
};

/* The lengths are of what is there before a step, and of what it left after. */
struct dc_codec_buffers {
    const uint8_t *in;
    size_t in_length;
    uint8_t *out;
    size_t out_length;
};

enum dc_codec_result { DC_GOES_ON, DC_STREAM_ENDS, DC_CORRUPT, DC_LACKS_MEMORY };

struct dc_codec {
    const char *name;
    bool (*begin)(union dc_codec_state *); /* which is zeroed */
    enum dc_codec_result (*step)(union dc_codec_state *, struct dc_codec_buffers *);
    void (*end)(union dc_codec_state *);
};

enum { DC_CODEC_MAGIC_BYTES = 10 };

/* The one whose stream starts with these bytes, or NULL. */
const struct dc_codec *dc_codec_of(struct dc_bytes start);

#endif
