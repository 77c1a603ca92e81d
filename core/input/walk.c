#include "walk.h"

#include "decompressor.h"
#include "heartbeat.h"
#include "joined.h"
#include "member_name.h"
#include "members.h"
#include "temporary.h"

#include <errno.h>
#include <stdlib.h>

/* A member that unpacks to too much costs only itself, but each takes a second to find out. */
enum { MOST_REFUSALS = 3 };
enum { ZIP_SURVEY_BYTES = 1 << 20 };

#define STRAY_VOLUME                                                                               \
    "it is one part of a split archive: put all parts, under their own names, into one folder "    \
    "that is in no archive"

struct tour {
    struct dc_walk *walk;
    struct dc_unpacking unpacking;
    struct dc_naming naming;
    struct dc_map inputs; /* how often each name has come again, by its digest */
    uint64_t members;
};

struct spot {
    const struct dc_place *place;
    bool is_member;
};

static void visit(const struct tour *tour, struct spot spot, struct dc_find find)
{
    find.place = spot.place;
    find.is_member = spot.is_member;
    dc_heartbeat->is_unpacking = false;
    if (!tour->walk->is_over)
        tour->walk->visit(tour->walk, &find);
    dc_heartbeat->is_unpacking = true;
}

void dc_input_save(struct dc_input *input, int descriptor, const char *folder, dc_digest *digest)
{
    for (struct dc_bytes bytes; (bytes = dc_input_peek_any(input)).length;) {
        if (!dc_write_all(descriptor, bytes.data, bytes.length))
            dc_fail(&input->error, "cannot write a temporary file in %s: %s", folder,
                    strerror(errno));
        if (digest)
            dc_digest_add(digest, bytes.data, bytes.length);
        dc_input_consume(input, bytes.length);
    }
}

/* A tar can hold several members of one name. The later ones get -2, -3 and so on. */
static void tell_apart(struct tour *tour, struct dc_error *error, struct dc_place *place)
{
    const size_t length = strlen(place->input);
    struct dc_hash name = dc_hash_of(place->input, length);
    unsigned *count = dc_map_find(&tour->inputs, &name, sizeof name);
    while (count && length + sizeof "-4294967295" <= sizeof place->input &&
           dc_map_find(&tour->inputs, &name, sizeof name)) {
        snprintf(place->input + length, sizeof place->input - length, "-%u", ++*count + 1);
        name = dc_hash_of(place->input, strlen(place->input));
    }
    dc_allocated(error, dc_map_get(&tour->inputs, &name, sizeof name, sizeof *count));
}

/* NOLINTBEGIN(misc-no-recursion): DC_MOST_LAYERS bounds it */
static void open_layer(struct tour *tour, struct dc_layer *layer, struct spot spot);

static void take_member(struct tour *tour, struct dc_member *member, struct spot archive_spot)
{
    struct dc_unpacking *unpacking = &tour->unpacking;
    struct dc_error *error = &member->archive->packed->input.error;
    struct dc_place place;
    if (++tour->members > DC_MOST_MEMBERS)
        dc_fail(error, "it holds more than the limit of %d members", DC_MOST_MEMBERS);
    char *name = dc_member_name(error, member->name, tour->walk->encoding,
                                member->archive->format == DC_ZIP);
    bool is_placed = name && dc_place_below(&place, error, &tour->naming, archive_spot.place, name);
    if (is_placed && dc_is_further_volume(name))
        dc_fail(&member->layer.input.error, STRAY_VOLUME);
    free(name);
    if (!is_placed)
        return;
    tell_apart(tour, error, &place);
    const struct dc_unpacking before = *unpacking;
    if (member->oddity)
        visit(tour, (struct spot){&place, true},
              (struct dc_find){DC_NO_FILE, .cause = member->oddity});
    else
        open_layer(tour, &member->layer, (struct spot){&place, true});
    if (unpacking->refusals > MOST_REFUSALS)
        dc_fail(error, "it is left unfinished, as several members unpack to too much");
    else if (unpacking->refusals > before.refusals)
        memcpy(unpacking->unpacked, before.unpacked, sizeof before.unpacked);
}

static void open_archive(struct tour *tour, struct dc_layer *packed, struct spot spot,
                         enum dc_archive_format format)
{
    struct dc_input *input = &packed->input;
    struct dc_archive archive;
    uint64_t members_before = tour->members;
    dc_archive_open(&archive, packed, format);
    for (struct dc_member member; !tour->walk->is_over && dc_archive_next(&archive, &member);) {
        take_member(tour, &member, spot);
        dc_input_close(&member.layer.input);
    }
    dc_archive_close(&archive);
    if (packed->descriptor < 0 && !tour->walk->is_over)
        dc_input_consume_all(input); /* up to the checksum of what is around it */
    dc_pass_on(&input->damage, &archive.damage);
    bool has_members = tour->members > members_before;
    if (input->damage.failed && !has_members)
        dc_pass_on(&input->error, &input->damage);
    if (input->error.failed)
        visit(tour, spot, (struct dc_find){DC_UNREADABLE, .cause = input->error.cause});
    else if (input->damage.failed)
        visit(tour, spot, (struct dc_find){DC_DAMAGED_ARCHIVE, .cause = input->damage.cause});
    else if (!has_members)
        visit(tour, spot, (struct dc_find){DC_NO_FILE, .cause = "it is an archive with no file"});
    else
        visit(tour, spot, (struct dc_find){DC_WHOLE_ARCHIVE, .cause = "it is an archive"});
}

/* These cannot be read without the directory at their end. */
static bool needs_a_file(struct dc_layer *layer, enum dc_archive_format format)
{
    return format == DC_7Z ||
           (format == DC_ZIP &&
            dc_deflate64_is_among(dc_input_peek(&layer->input, ZIP_SURVEY_BYTES)));
}

static void open_copy(struct tour *tour, struct dc_layer *layer, struct spot spot,
                      enum dc_archive_format format)
{
    int descriptor = dc_open_temporary(&layer->input.error, tour->walk->temporary_folder);
    dc_input_save(&layer->input, descriptor, tour->walk->temporary_folder, NULL);
    dc_file_seek(descriptor, 0);
    struct dc_file_layer copy;
    dc_file_layer_open(&copy, &tour->unpacking, layer->depth, descriptor);
    dc_pass_on(&copy.layer.input.error, &layer->input.error);
    dc_pass_on(&copy.layer.input.damage, &layer->input.damage);
    open_archive(tour, &copy.layer, spot, format);
    dc_input_close(&copy.layer.input);
    dc_close(descriptor);
}

static void open_layer(struct tour *tour, struct dc_layer *layer, struct spot spot)
{
    struct dc_bytes start = dc_input_peek(&layer->input, DC_ARCHIVE_MAGIC_BYTES);
    enum dc_archive_format format = dc_archive_format_of(start);
    const struct dc_codec *codec = dc_codec_of(start);
    if (dc_is_rar_volume(start))
        dc_fail(&layer->input.error, "it is one part of a split RAR archive, which diagconv cannot "
                                     "join: unpack it with unrar, and convert the files");
    if (layer->input.error.failed) {
        visit(tour, spot, (struct dc_find){DC_UNREADABLE, .cause = layer->input.error.cause});
    } else if (codec) {
        struct dc_decompressor decompressor;
        dc_decompressor_open(&decompressor, layer, codec);
        open_layer(tour, &decompressor.layer, spot);
        dc_decompressor_close(&decompressor);
    } else if (layer->descriptor < 0 && needs_a_file(layer, format)) {
        open_copy(tour, layer, spot, format);
    } else if (format) {
        open_archive(tour, layer, spot, format);
    } else {
        visit(tour, spot, (struct dc_find){DC_STREAM, .input = &layer->input});
    }
}
/* NOLINTEND(misc-no-recursion) */

static void open_file(struct tour *tour, struct spot spot)
{
    const char *path = spot.place->input;
    int descriptor = strcmp(path, "-") == 0 ? DC_STANDARD_INPUT : dc_open_to_read(path);
    struct dc_error error = {0};
    if (descriptor < 0)
        dc_fail(&error, "cannot open it: %s", strerror(errno));
    struct dc_file_layer file;
    dc_file_layer_open(&file, &tour->unpacking, 0, descriptor);
    dc_pass_on(&file.layer.input.error, &error);
    file.path = descriptor == DC_STANDARD_INPUT ? NULL : path;
    tour->unpacking.file_size = file.layer.size;
    open_layer(tour, &file.layer, spot);
    dc_input_close(&file.layer.input);
    if (descriptor > DC_STANDARD_INPUT)
        dc_close(descriptor);
}

static void open_volumes(struct tour *tour, struct spot spot, const struct dc_volumes *volumes)
{
    struct dc_joined joined;
    dc_joined_open(&joined, &tour->unpacking, volumes);
    open_layer(tour, &joined.layer, spot);
    dc_joined_close(&joined);
}

static void pass_over_volume(const struct tour *tour, struct spot spot)
{
    struct dc_path lead = dc_lead_of_volume(spot.place->input);
    struct dc_path cause =
        dc_path("it is one part of a split archive, which is read as %s", basename(lead.text));
    if (lead.text[0])
        visit(tour, spot, (struct dc_find){DC_VOLUME, .cause = cause.text});
    else
        visit(tour, spot, (struct dc_find){DC_UNREADABLE, .cause = STRAY_VOLUME});
}

void dc_walk_file(struct dc_walk *walk, const struct dc_place *place)
{
    struct tour tour = {walk, {walk->expansion_limit}};
    const struct dc_volumes volumes = dc_volumes_led_by(place->input);
    dc_vitals->file_bytes = 0;
    dc_heartbeat->is_unpacking = true;
    if (volumes.count > 1)
        open_volumes(&tour, (struct spot){place}, &volumes);
    else if (dc_is_further_volume(place->input) && dc_file_status(place->input).exists)
        pass_over_volume(&tour, (struct spot){place});
    else
        open_file(&tour, (struct spot){place});
    dc_heartbeat->is_unpacking = false;
    dc_naming_free(&tour.naming);
    dc_map_clear(&tour.inputs);
}
