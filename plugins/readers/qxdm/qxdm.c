/* QXDM's ISF container is undocumented, so all that this reader does is say what to do instead. It
 * says the same of an HDF file in which the hdf reader finds no packet. */
#include <diagconv/plugin.h>
#include <strings.h>

static bool starts_as_isf(struct dc_bytes bytes)
{
    static const uint8_t magic[] = {0x08, 0x31, 0x60, 0xAB};
    return bytes.length >= sizeof magic && memcmp(bytes.data, magic, sizeof magic) == 0;
}

/* The magic number is known from three files only, so a name is taken as a hint too, once no other
 * reader can bid on a longer sample. */
static int probe(const struct dc_sample *sample)
{
    if (starts_as_isf(sample->start))
        return 100;
    const char *extension = strrchr(sample->name, '.');
    bool has_name =
        extension && (strcasecmp(extension, ".isf") == 0 || strcasecmp(extension, ".hdf") == 0);
    return has_name && (sample->whole || sample->start.length == DC_MAX_PEEK);
}

static void refuse(struct dc_host *host)
{
    host->fail(host, starts_as_isf(host->peek(host, sizeof(uint32_t)))
                         ? "it is an ISF file, a closed format of QXDM: open it in QXDM or QCAT "
                           "and export it as DLF"
                         : "it is named as an ISF or HDF file of QXDM, but shows no log packets: "
                           "open it in QXDM or QCAT and export it as DLF");
}

DC_PLUGIN(.name = "qxdm", .version = DC_VERSION, .is_reusable = true,
          .description = "tells that ISF files must be exported as DLF", .family = "qxdm",
          .probe = probe, .read = refuse);
