#include "layer.h"

#include "file.h"
#include "heartbeat.h"

#include <errno.h>
#include <inttypes.h>

void dc_layer_open(struct dc_layer *layer, const struct dc_layer *outer, dc_source *read)
{
    *layer = (struct dc_layer){
        .unpacking = outer->unpacking, .depth = outer->depth + 1, .descriptor = -1};
    dc_input_open(&layer->input, read, layer);
    layer->input.is_unpacked = layer->unpacking->file_size != 0;
    if (layer->depth > DC_MOST_LAYERS) {
        layer->depth = DC_MOST_LAYERS;
        dc_fail(&layer->input.error, "it lies in more than the limit of %d nested containers",
                DC_MOST_LAYERS);
    }
}

static void check_expansion(struct dc_layer *layer, uint64_t coming, uint64_t packed)
{
    struct dc_unpacking *unpacking = layer->unpacking;
    double allowed = (double)((uint64_t)DC_FREE_EXPANSION_GIB << 30) +
                     (double)unpacking->expansion_limit * (double)packed;
    if (!unpacking->expansion_limit || layer->input.error.failed ||
        (double)unpacking->unpacked[layer->depth] + (double)coming <= allowed)
        return;
    dc_fail(&layer->input.error,
            "it unpacks to more than %d GiB and %" PRIu64 " times its size (--expansion-limit)",
            DC_FREE_EXPANSION_GIB, unpacking->expansion_limit);
    unpacking->refusals++;
}

void dc_layer_count(struct dc_layer *layer, uint64_t bytes)
{
    struct dc_unpacking *unpacking = layer->unpacking;
    uint64_t packed = dc_vitals->file_bytes;
    /* The members of a zip can be made to overlap, so that its bytes are read many times. */
    if (unpacking->file_size && packed > unpacking->file_size)
        packed = unpacking->file_size;
    check_expansion(layer, bytes, packed);
    unpacking->unpacked[layer->depth] += bytes;
    dc_heartbeat->steps++;
}

void dc_layer_expect(struct dc_layer *layer, uint64_t bytes)
{
    /* Nobody knows how much more a pipe will bring. */
    if (layer->unpacking->file_size)
        check_expansion(layer, bytes, layer->unpacking->file_size);
}

static size_t read_file(struct dc_input *input, void *out, size_t length)
{
    struct dc_file_layer *file = input->context;
    dc_heartbeat->is_waiting = true;
    ptrdiff_t got = dc_read(file->descriptor, out, length);
    dc_heartbeat->is_waiting = false;
    if (got < 0) {
        dc_fail(&input->error, "cannot read at offset %" PRIu64 ": %s",
                input->offset + (input->end - input->start), strerror(errno));
        return 0;
    }
    enum dc_file_change change =
        file->layer.descriptor < 0
            ? DC_FILE_IS_SAME
            : dc_file_watch_check(&file->watch, file->descriptor, file->path, out, (size_t)got);
    if (change)
        return dc_fail(&input->error, "it %s while it was read, at offset %" PRIu64,
                       dc_file_change_in_words(change),
                       input->offset + (input->end - input->start));
    dc_heartbeat->steps += (uint64_t)got;
    dc_vitals->file_bytes += file->layer.depth ? 0 : (uint64_t)got;
    return (size_t)got;
}

void dc_file_layer_open(struct dc_file_layer *file, struct dc_unpacking *unpacking, unsigned depth,
                        int descriptor)
{
    const struct dc_file_status status = dc_open_file_status(descriptor);
    bool can_seek = status.is_file && dc_file_offset(descriptor) == 0;
    *file = (struct dc_file_layer){{.unpacking = unpacking,
                                    .depth = depth,
                                    .descriptor = can_seek ? descriptor : -1,
                                    .size = can_seek ? status.size : 0},
                                   descriptor};
    dc_input_open(&file->layer.input, read_file, file);
}

bool dc_layer_seek(struct dc_layer *layer, uint64_t offset)
{
    struct dc_input *input = &layer->input;
    if (offset >= input->offset && offset - input->offset <= input->end - input->start) {
        dc_input_consume(input, (size_t)(offset - input->offset));
        return true;
    }
    dc_input_restart(input, offset);
    return dc_file_seek(layer->descriptor, offset);
}
