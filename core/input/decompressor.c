#include "decompressor.h"

#include <inttypes.h>

static void skip_padding(struct dc_input *packed)
{
    for (struct dc_bytes bytes; (bytes = dc_input_peek_any(packed)).length && !bytes.data[0];) {
        size_t zeros = 1;
        while (zeros < bytes.length && !bytes.data[zeros])
            zeros++;
        dc_input_consume(packed, zeros);
    }
}

/* Counts what is left of the packed bytes as lost. */
static void give_up(struct dc_decompressor *self, const char *what)
{
    uint64_t offset = self->packed->offset;
    dc_input_consume_all(self->packed);
    dc_fail(&self->layer.input.damage,
            "its %s data %s at offset %" PRIu64 ", and the %" PRIu64 " bytes after that are lost",
            self->codec->name, what, offset, self->packed->offset - offset);
}

static void begin_stream(struct dc_decompressor *self)
{
    skip_padding(self->packed);
    struct dc_bytes start = dc_input_peek(self->packed, DC_CODEC_MAGIC_BYTES);
    if (dc_codec_of(start) != self->codec) {
        if (start.length)
            give_up(self, "ends");
        return;
    }
    memset(&self->state, 0, sizeof self->state);
    self->is_in_stream = self->codec->begin(&self->state);
    if (!self->is_in_stream)
        dc_fail(&self->layer.input.error, "out of memory");
}

static void end_stream(struct dc_decompressor *self)
{
    if (self->is_in_stream)
        self->codec->end(&self->state);
    self->is_in_stream = false;
}

static size_t take_step(struct dc_decompressor *self, void *out, size_t length)
{
    struct dc_input *input = &self->layer.input;
    struct dc_bytes packed = dc_input_peek_any(self->packed);
    struct dc_codec_buffers buffers = {packed.data, packed.length, out, length};
    enum dc_codec_result step = self->codec->step(&self->state, &buffers);
    dc_input_consume(self->packed, packed.length - buffers.in_length);
    if (step == DC_STREAM_ENDS)
        end_stream(self);
    else if (step == DC_LACKS_MEMORY)
        dc_fail(&input->error, "out of memory");
    else if (step == DC_CORRUPT)
        give_up(self, "is corrupt, or fails its checksum,");
    else if (!packed.length && buffers.out_length == length)
        dc_fail(&input->damage, "its %s data is cut off at offset %" PRIu64, self->codec->name,
                self->packed->offset);
    return length - buffers.out_length;
}

static size_t decompress(struct dc_input *input, void *out, size_t length)
{
    struct dc_decompressor *self = input->context;
    size_t got = 0;
    while (!got && !input->damage.failed && !input->error.failed) {
        if (!self->is_in_stream)
            begin_stream(self);
        if (!self->is_in_stream)
            break;
        got = take_step(self, out, length);
    }
    dc_pass_on(&input->error, &self->packed->error);
    if (!got)
        dc_pass_on(&input->damage, &self->packed->damage);
    dc_layer_count(&self->layer, got);
    return got;
}

void dc_decompressor_open(struct dc_decompressor *self, struct dc_layer *packed,
                          const struct dc_codec *codec)
{
    *self = (struct dc_decompressor){.packed = &packed->input, .codec = codec};
    dc_layer_open(&self->layer, packed, decompress);
}

void dc_decompressor_close(struct dc_decompressor *self)
{
    end_stream(self);
    dc_input_close(&self->layer.input);
}
