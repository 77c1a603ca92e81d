#include "encoding.h"

#include "system.h"

enum { UTF_16LE = 1200, UTF_16BE = 1201, ISO_8859 = 28590 };

/* By the names that iconv has for them. An unknown one is 0. */
static UINT code_page(const char *encoding)
{
    static const struct {
        const char *name;
        UINT page;
    } names[] = {{"UTF-8", CP_UTF8},     {"UTF8", CP_UTF8},      {"UTF-16", UTF_16LE},
                 {"UTF-16LE", UTF_16LE}, {"UTF-16BE", UTF_16BE}, {"LATIN1", ISO_8859 + 1},
                 {"SHIFT_JIS", 932},     {"SJIS", 932},          {"GBK", 936},
                 {"GB2312", 936},        {"GB18030", 54936},     {"EUC-KR", 949},
                 {"BIG5", 950},          {"KOI8-R", 20866},      {"EUC-JP", 20932},
                 {"MACINTOSH", 10000}},
      numbered[] = {{"CP", 0}, {"WINDOWS-", 0}, {"ISO-8859-", ISO_8859}};
    for (size_t index = 0; index < ARRAYSIZE(names); index++) {
        if (_stricmp(encoding, names[index].name) == 0)
            return names[index].page;
    }
    for (size_t index = 0; index < ARRAYSIZE(numbered); index++) {
        size_t length = strlen(numbered[index].name);
        char *end = NULL;
        UINT number = _strnicmp(encoding, numbered[index].name, length)
                          ? 0
                          : strtoul(encoding + length, &end, 10);
        if (number && !*end && IsValidCodePage(numbered[index].page + number))
            return numbered[index].page + number;
    }
    return 0;
}

/* Line by line, so that a fault has a place. Returns whether the text is whole. */
static bool widen(wchar_t *out, UINT page, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        const char *feed = memchr(bytes, '\n', (size_t)(end - bytes));
        int size = (int)((feed ? feed + 1 : end) - bytes);
        int count = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, size, out, size);
        out[count] = 0;
        if (!count || memchr(bytes, 0, (size_t)size))
            return false;
        out += count;
        bytes += size;
    }
    return true;
}

static bool copy_utf16(wchar_t *out, bool is_swapped, const char *bytes, size_t length)
{
    memcpy(out, bytes, length / 2 * 2);
    if (is_swapped || out[0] == 0xFFFE)
        _swab((char *)bytes, (char *)out, (int)(length / 2 * 2));
    return length == 2 * wcslen(out);
}

enum dc_decoding dc_decode_text(char *out, const char *encoding, const char *bytes, size_t length)
{
    UINT page = code_page(encoding);
    if (!page)
        return DC_UNKNOWN_ENCODING;
    wchar_t *wide = calloc(length + 1, sizeof *wide);
    bool is_whole = wide && (page == UTF_16LE || page == UTF_16BE
                                 ? copy_utf16(wide, page == UTF_16BE, bytes, length)
                                 : widen(wide, page, bytes, length));
    is_whole &= wide && WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, out,
                                            (int)length * DC_MOST_UTF8_GROWTH + 1, NULL, NULL);
    free(wide);
    return is_whole ? DC_DECODED : DC_NOT_IN_ENCODING;
}
