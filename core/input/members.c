#include "members.h"

#include "file.h"
#include "heartbeat.h"
#include "unarr_zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>

enum { TAR_BLOCK_BYTES = 512, DEFLATE64_STEP_BYTES = 4096 };
enum { ZIP_END_BYTES = 22, ZIP_SEARCH_BYTES = 16 << 10 };

#define RAR_4_MAGIC "Rar!\x1A\x07\0"
#define RAR_5_MAGIC "Rar!\x1A\x07\x01\0"
#define REPACK_ADVICE "unpack it with 7-Zip or the program that made it, and convert the files"

static const char *const format_names[] = {
    [DC_TAR] = "tar", [DC_ZIP] = "zip", [DC_7Z] = "7z", [DC_RAR] = "RAR"};

/* The field is octal digits, with spaces or NULs around them. */
static bool has_tar_checksum(const uint8_t *header)
{
    enum { CHECKSUM_OFFSET = 148, CHECKSUM_BYTES = 8 };
    size_t digits = 0;
    for (size_t at = CHECKSUM_OFFSET; at < CHECKSUM_OFFSET + CHECKSUM_BYTES; at++) {
        if (header[at] >= '0' && header[at] <= '7')
            digits++;
        else if (header[at] && header[at] != ' ')
            return false;
    }
    return digits > 0;
}

/* A tar of format v7 has no magic, only a checksum. libarchive would take a log that starts with
 * zeros for an empty tar, so it is asked only about a header with a name and a checksum. */
static bool is_old_tar(struct dc_bytes start)
{
    struct archive *reader =
        start.length >= TAR_BLOCK_BYTES && start.data[0] && has_tar_checksum(start.data)
            ? archive_read_new()
            : NULL;
    bool is_tar = reader && archive_read_support_format_tar(reader) == ARCHIVE_OK &&
                  archive_read_open_memory(reader, start.data, start.length) == ARCHIVE_OK;
    archive_read_free(reader);
    return is_tar;
}

enum dc_archive_format dc_archive_format_of(struct dc_bytes start)
{
    if (DC_HAS_MAGIC(start, 0, "PK\3\4") || DC_HAS_MAGIC(start, 0, "PK\5\6"))
        return DC_ZIP;
    if (DC_HAS_MAGIC(start, 0, "PK\7\10PK\3\4") || DC_HAS_MAGIC(start, 0, "PK00PK\3\4"))
        return DC_ZIP; /* that is split, or might have been */
    if (DC_HAS_MAGIC(start, 0, RAR_4_MAGIC) || DC_HAS_MAGIC(start, 0, RAR_5_MAGIC))
        return DC_RAR;
    if (DC_HAS_MAGIC(start, 0, "7z\xBC\xAF'\x1C"))
        return DC_7Z;
    bool is_tar = DC_HAS_MAGIC(start, 257, "ustar\0") || DC_HAS_MAGIC(start, 257, "ustar  \0");
    return is_tar || is_old_tar(start) ? DC_TAR : DC_NO_ARCHIVE;
}

/* RAR 5 has numbers of 7 bits a byte, with the top bit set in all but the last. */
static size_t after_rar_number(struct dc_bytes bytes, size_t at)
{
    while (at < bytes.length && bytes.data[at] & 0x80)
        at++;
    return at + 1;
}

static bool has_lowest_bit(struct dc_bytes bytes, size_t at)
{
    return at < bytes.length && bytes.data[at] & 1;
}

bool dc_is_rar_volume(struct dc_bytes start)
{
    const size_t rar_4_flags = 10;
    const size_t rar_5_header_size = 12;
    if (DC_HAS_MAGIC(start, 0, RAR_4_MAGIC))
        return has_lowest_bit(start, rar_4_flags);
    size_t type = after_rar_number(start, rar_5_header_size);
    size_t flags = after_rar_number(start, type + 1);
    if (has_lowest_bit(start, type + 1))
        flags = after_rar_number(start, flags); /* the size of an extra area comes first */
    return DC_HAS_MAGIC(start, 0, RAR_5_MAGIC) && DC_HAS_MAGIC(start, type, "\1") &&
           has_lowest_bit(start, flags);
}

static la_ssize_t read_packed(struct archive *reader, void *context, const void **block)
{
    struct dc_input *packed = &((struct dc_layer *)context)->input;
    struct dc_bytes bytes = dc_input_peek_any(packed);
    if (packed->error.failed) {
        archive_set_error(reader, EIO, "%s", packed->error.cause);
        return ARCHIVE_FATAL;
    }
    dc_input_consume(packed, bytes.length);
    *block = bytes.data;
    return (la_ssize_t)bytes.length;
}

static la_int64_t seek_packed(struct archive *reader, void *context, la_int64_t offset, int whence)
{
    struct dc_layer *packed = context;
    uint64_t base = whence == SEEK_END ? packed->size : packed->input.offset;
    uint64_t target = (whence == SEEK_SET ? 0 : base) + (uint64_t)offset;
    (void)reader;
    return target <= INT64_MAX && dc_layer_seek(packed, target) ? (la_int64_t)target
                                                                : ARCHIVE_FATAL;
}

/* Not past the end, so that a cut shows. */
static la_int64_t skip_packed(struct archive *reader, void *context, la_int64_t request)
{
    const struct dc_layer *packed = context;
    uint64_t left = packed->size > packed->input.offset ? packed->size - packed->input.offset : 0;
    la_int64_t skipped = (uint64_t)request < left ? request : (la_int64_t)left;
    return seek_packed(reader, context, skipped, SEEK_CUR) < 0 ? ARCHIVE_FATAL : skipped;
}

static bool has_at(const struct dc_layer *packed, uint64_t offset, void *out, size_t length)
{
    return dc_read_at(packed->descriptor, offset, out, length) == (ptrdiff_t)length;
}

/* libarchive reads a zip by the last directory near its end. In a zip that is cut off, that may be
 * the directory of a member which is itself a zip. Its offsets then lead nowhere in this file. */
static bool ends_in_inner_zip(const struct dc_layer *packed)
{
    uint8_t tail[ZIP_SEARCH_BYTES];
    size_t length = packed->size < sizeof tail ? (size_t)packed->size : sizeof tail;
    if (length < ZIP_END_BYTES || !has_at(packed, packed->size - length, tail, length))
        return false;
    const uint8_t *end = tail + length - ZIP_END_BYTES;
    while (end > tail && memcmp(end, "PK\5\6", 4) != 0)
        end--;
    uint32_t directory = (uint32_t)(end[16] | end[17] << 8 | end[18] << 16) | (uint32_t)end[19]
                                                                                  << 24;
    char magic[4];
    return directory != UINT32_MAX && /* which stands for a 64-bit offset */
           !(has_at(packed, directory, magic, sizeof magic) && memcmp(magic, "PK\1\2", 4) == 0);
}

static int support_format(const struct dc_archive *archive)
{
    struct archive *reader = archive->reader;
    if (archive->format == DC_7Z)
        return archive_read_support_format_7zip(reader);
    if (archive->format == DC_RAR)
        return DC_HAS_MAGIC(dc_input_peek(&archive->packed->input, sizeof RAR_5_MAGIC), 0,
                            RAR_5_MAGIC)
                   ? archive_read_support_format_rar5(reader)
                   : archive_read_support_format_rar(reader);
    if (archive->format == DC_ZIP)
        return ends_in_inner_zip(archive->packed)
                   ? archive_read_support_format_zip_streamable(reader)
                   : archive_read_support_format_zip(reader);
    int result = archive_read_support_format_tar(reader);
    return result ? result : archive_read_set_options(reader, "tar:read_concatenated_archives");
}

static bool is_at_end(const struct dc_archive *archive)
{
    const struct dc_input *packed = &archive->packed->input;
    return packed->exhausted && packed->start == packed->end;
}

/* libarchive tells this from damage only in words. */
static bool is_unsupported(const char *cause)
{
    return cause && !strcasestr(cause, "encrypt") &&
           (strcasestr(cause, "compression method") || strcasestr(cause, "codec") ||
            strcasestr(cause, "support unavailable") ||
            strcasestr(cause, "filters is unsupported"));
}

/* Whether the cause of a fault is other than damage, and now is in `error`. */
static bool is_failure(const struct dc_archive *archive, struct dc_error *error)
{
    if (archive_errno(archive->reader) == ENOMEM) /* it cannot go on after that */
        dc_fail(&archive->packed->input.error, "out of memory");
    const char *cause = archive_error_string(archive->reader);
    if (dc_pass_on(error, &archive->packed->input.error) && is_unsupported(cause))
        dc_fail(error, "it is packed in a way that diagconv cannot read (%.*s): " REPACK_ADVICE,
                (int)strcspn(cause, "\n"), cause);
    return error->failed;
}

static void describe_fault(const struct dc_archive *archive, struct dc_error *damage)
{
    const char *name = format_names[archive->format];
    const char *cause = archive_error_string(archive->reader);
    if (cause && strcasestr(cause, "encrypt"))
        dc_fail(damage, "the %s archive is encrypted, with the names in it", name);
    else if (is_at_end(archive) && (!cause || strcasestr(cause, "truncated")))
        dc_fail(damage, "the %s archive is cut off at offset %" PRIu64, name,
                archive->packed->input.offset);
    else
        dc_fail(damage, "the %s archive is damaged near offset %" PRId64 ": %.*s", name,
                archive_read_header_position(archive->reader),
                cause ? (int)strcspn(cause, "\n") : 32, cause ? cause : "a header is missing");
}

static void end_at_fault(struct dc_archive *archive)
{
    archive->has_ended = true;
    if (!is_failure(archive, &archive->packed->input.error))
        describe_fault(archive, &archive->damage);
}

void dc_archive_open(struct dc_archive *archive, struct dc_layer *packed,
                     enum dc_archive_format format)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* libarchive gives names in the locale's encoding, or none */
    *archive = (struct dc_archive){packed, format, archive_read_new()};
    if (!archive->reader || support_format(archive) != ARCHIVE_OK) {
        archive->has_ended = !dc_fail(&packed->input.error, "out of memory");
        return;
    }
    bool can_seek = packed->descriptor >= 0;
    if (can_seek)
        archive_read_set_seek_callback(archive->reader, seek_packed);
    if (archive_read_open2(archive->reader, packed, NULL, read_packed,
                           can_seek ? skip_packed : NULL, NULL) != ARCHIVE_OK)
        end_at_fault(archive);
}

/* By blocks, as archive_read_data drops what it has copied when it meets a fault. */
static void next_block(struct dc_member *member)
{
    struct dc_input *input = &member->layer.input;
    const void *data = NULL;
    size_t length = 0;
    la_int64_t position = 0;
    int result = archive_read_data_block(member->archive->reader, &data, &length, &position);
    member->has_ended = result != ARCHIVE_OK;
    member->block = (struct dc_bytes){data, data ? length : 0};
    member->block_position = member->block.length ? (uint64_t)position : member->position;
    if (result == ARCHIVE_EOF && member->archive->format == DC_TAR && !member->block.length)
        member->block_position = member->size; /* a sparse file may end in a hole */
    if (result >= ARCHIVE_OK || is_failure(member->archive, &input->error))
        return;
    describe_fault(member->archive, &input->damage);
    /* libarchive 3.6 takes an encrypted member of a RAR 5 for a damaged one. */
    if (member->archive->format == DC_RAR && !member->position && !member->block.length)
        dc_fail(&input->error,
                "it is encrypted or damaged: unpack it with unrar, and convert the files");
}

static size_t read_member(struct dc_input *input, void *out, size_t length)
{
    struct dc_member *member = input->context;
    while (!member->block.length && !member->has_ended)
        next_block(member);
    bool is_hole = member->position < member->block_position;
    uint64_t available = is_hole ? member->block_position - member->position : member->block.length;
    length = available < length ? (size_t)available : length;
    if (is_hole) {
        memset(out, 0, length);
    } else if (length) {
        memcpy(out, member->block.data, length);
        member->block =
            (struct dc_bytes){member->block.data + length, member->block.length - length};
    }
    member->position += length;
    dc_layer_count(&member->layer, length);
    return length;
}

/* In small steps, as one that meets a fault gives nothing. */
static size_t read_deflate64(struct dc_input *input, void *out, size_t length)
{
    struct dc_member *member = input->context;
    const struct dc_layer *packed = member->archive->packed;
    uint64_t left =
        input->damage.failed || input->error.failed ? 0 : member->size - member->position;
    length = length < DEFLATE64_STEP_BYTES ? length : DEFLATE64_STEP_BYTES;
    length = left < length ? (size_t)left : length;
    if (length && !dc_deflate64_read(&member->archive->deflate64, out, length)) {
        dc_fail(&input->damage,
                "its Deflate64 data is corrupt, or fails its checksum, and the %" PRIu64
                " bytes from offset %" PRIu64 " are lost",
                left, member->position);
        return 0;
    }
    member->position += length;
    /* libunarr reads the file by itself, so how far it has come is an estimate. */
    if (length && !packed->depth)
        dc_vitals->file_bytes +=
            1 + (member->size > packed->size ? length * packed->size / member->size : length);
    dc_layer_count(&member->layer, length);
    return length;
}

static void open_deflate64(struct dc_archive *archive, struct dc_member *member)
{
    member->layer.input.read = read_deflate64;
    if (!dc_has_unarr)
        dc_fail(
            &member->layer.input.error,
            "it is packed with Deflate64, which diagconv cannot read on Windows: " REPACK_ADVICE);
    else if (!dc_deflate64_find(&archive->deflate64, archive->packed, archive->members,
                                member->name, member->size))
        dc_fail(&member->layer.input.error,
                "it is packed with Deflate64, which diagconv reads only from a whole zip that is a "
                "file of its own: " REPACK_ADVICE);
}

static void open_member(struct dc_archive *archive, struct dc_member *member,
                        struct archive_entry *entry)
{
    const char *name = archive_entry_pathname(entry);
    *member = (struct dc_member){
        .archive = archive, .name = name ? name : "", .size = (uint64_t)archive_entry_size(entry)};
    dc_layer_open(&member->layer, archive->packed, read_member);
    if (archive_entry_filetype(entry) == AE_IFLNK || archive_entry_hardlink(entry))
        member->oddity = "it is a link, which is not followed";
    else if (archive_entry_filetype(entry) != AE_IFREG)
        member->oddity = "it is no ordinary file";
    else if (archive_entry_is_encrypted(entry))
        dc_fail(&member->layer.input.error, "it is encrypted: unpack it with its password first");
    else
        dc_layer_expect(&member->layer, member->size);
    archive->members++;
    const char *method = archive_format_name(archive->reader);
    if (archive->format == DC_ZIP && method && strstr(method, "deflation-64"))
        open_deflate64(archive, member);
}

static void end_at_last_member(struct dc_archive *archive)
{
    struct archive *reader = archive->reader;
    archive->has_ended = true;
    if (archive->format == DC_TAR &&
        archive_filter_bytes(reader, 0) - archive_read_header_position(reader) < TAR_BLOCK_BYTES)
        dc_fail(&archive->damage, "the tar archive is cut off at offset %" PRIu64,
                archive->packed->input.offset);
}

bool dc_archive_next(struct dc_archive *archive, struct dc_member *member)
{
    while (!archive->has_ended && !archive->packed->input.error.failed) {
        struct archive_entry *entry = NULL;
        int result = archive_read_next_header(archive->reader, &entry);
        if (result == ARCHIVE_EOF) {
            end_at_last_member(archive);
        } else if (result == ARCHIVE_RETRY) {
            describe_fault(archive, &archive->damage);
        } else if (result != ARCHIVE_OK && result != ARCHIVE_WARN) {
            end_at_fault(archive);
        } else if (archive_entry_filetype(entry) != AE_IFDIR) {
            open_member(archive, member, entry);
            return true;
        }
    }
    return false;
}

void dc_archive_close(struct dc_archive *archive)
{
    archive_read_free(archive->reader);
    dc_deflate64_close(&archive->deflate64);
}
