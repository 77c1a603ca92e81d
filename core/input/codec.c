#include "codec.h"

#include <zstd_errors.h>

static enum dc_codec_result step_of(bool goes_on, bool ends, bool lacks_memory)
{
    if (goes_on || ends)
        return ends ? DC_STREAM_ENDS : DC_GOES_ON;
    return lacks_memory ? DC_LACKS_MEMORY : DC_CORRUPT;
}

static bool begin_gzip(union dc_codec_state *state)
{
    const int with_gzip_wrapper = 16;
    return inflateInit2(&state->gzip, MAX_WBITS + with_gzip_wrapper) == Z_OK;
}

static enum dc_codec_result step_gzip(union dc_codec_state *state, struct dc_codec_buffers *buffers)
{
    z_stream *stream = &state->gzip;
    stream->next_in = buffers->in;
    stream->avail_in = (unsigned)buffers->in_length;
    stream->next_out = buffers->out;
    stream->avail_out = (unsigned)buffers->out_length;
    int result = inflate(stream, Z_NO_FLUSH);
    buffers->in_length = stream->avail_in;
    buffers->out_length = stream->avail_out;
    return step_of(result == Z_OK || result == Z_BUF_ERROR, result == Z_STREAM_END,
                   result == Z_MEM_ERROR);
}

static void end_gzip(union dc_codec_state *state)
{
    inflateEnd(&state->gzip);
}

static bool begin_xz(union dc_codec_state *state)
{
    return lzma_stream_decoder(&state->xz, UINT64_MAX, 0) == LZMA_OK;
}

static enum dc_codec_result step_xz(union dc_codec_state *state, struct dc_codec_buffers *buffers)
{
    lzma_stream *stream = &state->xz;
    stream->next_in = buffers->in;
    stream->avail_in = buffers->in_length;
    stream->next_out = buffers->out;
    stream->avail_out = buffers->out_length;
    lzma_ret result = lzma_code(stream, LZMA_RUN);
    buffers->in_length = stream->avail_in;
    buffers->out_length = stream->avail_out;
    return step_of(result == LZMA_OK || result == LZMA_BUF_ERROR, result == LZMA_STREAM_END,
                   result == LZMA_MEM_ERROR);
}

static void end_xz(union dc_codec_state *state)
{
    lzma_end(&state->xz);
}

static bool begin_bzip2(union dc_codec_state *state)
{
    return BZ2_bzDecompressInit(&state->bzip2, 0, 0) == BZ_OK;
}

static enum dc_codec_result step_bzip2(union dc_codec_state *state,
                                       struct dc_codec_buffers *buffers)
{
    bz_stream *stream = &state->bzip2;
    stream->next_in = (char *)buffers->in;
    stream->avail_in = (unsigned)buffers->in_length;
    stream->next_out = (char *)buffers->out;
    stream->avail_out = (unsigned)buffers->out_length;
    int result = BZ2_bzDecompress(stream);
    buffers->in_length = stream->avail_in;
    buffers->out_length = stream->avail_out;
    return step_of(result == BZ_OK, result == BZ_STREAM_END, result == BZ_MEM_ERROR);
}

static void end_bzip2(union dc_codec_state *state)
{
    BZ2_bzDecompressEnd(&state->bzip2);
}

static bool begin_zstd(union dc_codec_state *state)
{
    state->zstd = ZSTD_createDStream();
    /* For files made with --long. The limit on memory holds anyway. */
    int largest_window = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    return state->zstd &&
           !ZSTD_isError(ZSTD_DCtx_setParameter(state->zstd, ZSTD_d_windowLogMax, largest_window));
}

static enum dc_codec_result step_zstd(union dc_codec_state *state, struct dc_codec_buffers *buffers)
{
    ZSTD_inBuffer in = {buffers->in, buffers->in_length};
    ZSTD_outBuffer out = {buffers->out, buffers->out_length};
    size_t result = ZSTD_decompressStream(state->zstd, &out, &in);
    buffers->in_length -= in.pos;
    buffers->out_length -= out.pos;
    return step_of(!ZSTD_isError(result), result == 0,
                   ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation);
}

static void end_zstd(union dc_codec_state *state)
{
    ZSTD_freeDStream(state->zstd);
}

static const struct dc_codec gzip = {"gzip", begin_gzip, step_gzip, end_gzip};
static const struct dc_codec xz = {"xz", begin_xz, step_xz, end_xz};
static const struct dc_codec bzip2 = {"bzip2", begin_bzip2, step_bzip2, end_bzip2};
static const struct dc_codec zstd = {"zstd", begin_zstd, step_zstd, end_zstd};

const struct dc_codec *dc_codec_of(struct dc_bytes start)
{
    if (DC_HAS_MAGIC(start, 0, "\x1F\x8B\x08"))
        return &gzip;
    if (DC_HAS_MAGIC(start, 0, "\3757zXZ\0"))
        return &xz;
    if (DC_HAS_MAGIC(start, 0, "BZh") &&
        (DC_HAS_MAGIC(start, 4, "1AY&SY") || DC_HAS_MAGIC(start, 4, "\x17rE8P\x90")))
        return &bzip2;
    bool is_skippable_frame = DC_HAS_MAGIC(start, 1, "*M\x18") && start.data[0] >> 4 == 5;
    return DC_HAS_MAGIC(start, 0, "(\xB5/\xFD") || is_skippable_frame ? &zstd : NULL;
}
