#include "title.h"

#include "text.h"

#include <ctype.h>
#include <strings.h>

/* A word with no vowel is taken for an abbreviation, and written in capitals. These are the other
 * words that have capitals. */
static const char *const spellings[] = {
    "AHB",    "ARFCN", "AXI",   "BIMC", "BLER", "CDMA", "CQI", "dBm",  "DMA",     "DU",
    "EARFCN", "EMM",   "ESM",   "GUTI", "HARQ", "IU",   "kHz", "L2",   "L2FETCH", "LPMLA",
    "LTE",    "MAC",   "MHz",   "MIB",  "MME",  "NAS",  "NPA", "PCI",  "PDU",     "PDUs",
    "PHY",    "PMU",   "PUSCH", "QCI",  "RNTI", "RSSI", "SIM", "SNOC", "STID",    "T310",
    "TAC",    "TMSI",  "UL",    "UMTS", "UTC",  "ms",   "ns",
};

static void append(struct dc_title *title, const char *text, size_t length)
{
    size_t used = strlen(title->text);
    length = dc_text_within(dc_data(text, length), sizeof title->text - 1 - used).length;
    memcpy(title->text + used, text, length);
    title->text[used + length] = '\0';
}

static void append_word(struct dc_title *title, const char *word, size_t length,
                        bool is_abbreviation)
{
    const int initial = tolower((unsigned char)*word);
    for (size_t index = 0; index < DC_COUNT(spellings); index++) {
        if (tolower((unsigned char)*spellings[index]) == initial &&
            strlen(spellings[index]) == length && !strncasecmp(spellings[index], word, length)) {
            append(title, spellings[index], length);
            return;
        }
    }
    char *added = title->text + strlen(title->text);
    append(title, word, length);
    if (!is_abbreviation && (length < 2 || strspn(added, "bcdfghjklmnpqrstvwxz") < length))
        return;
    for (; *added; added++)
        *added = (char)toupper((unsigned char)*added);
}

/* Names end in the symbol of their unit, such as mhz, in "percent", or in a rate's first two
 * letters and "ps". A longer unit is what the name is about, as in total_packets, and so it stays.
 */
static bool repeats_unit(const char *word, const char *unit)
{
    const char *slash = strchr(unit, '/');
    if (slash && strcmp(slash, "/s") == 0)
        return strlen(word) == 4 && !strncasecmp(word, unit, 2) && strcmp(word + 2, "ps") == 0;
    if (strcmp(unit, "%") == 0)
        return strcmp(word, "percent") == 0;
    return strlen(unit) <= 3 && strcasecmp(word, unit) == 0;
}

struct dc_title dc_name_in_words(const char *name, const char *unit)
{
    struct dc_title title = {""};
    for (const char *word = name; *word; word += strspn(word, "_")) {
        size_t length = strcspn(word, "_");
        bool is_unit = unit && repeats_unit(word, unit);
        if (word > name && is_unit)
            break;
        append(&title, " ", word > name);
        /* A name that is only the letters of its rate is an abbreviation, whatever its vowels. */
        append_word(&title, word, length, is_unit && strchr(unit, '/'));
        word += length;
    }
    return title;
}

static struct dc_title given_or_derived(const char *given, const char *name, const char *unit)
{
    struct dc_title title = {""};
    if (!given || !given[0])
        return dc_name_in_words(name, unit);
    append(&title, given, strlen(given));
    return title;
}

struct dc_title dc_column_title(const struct dc_column *column)
{
    return given_or_derived(column->title, column->name,
                            column->type == DC_SECONDS ? "s" : column->unit);
}

struct dc_title dc_table_title(const struct dc_table *table)
{
    return given_or_derived(table->title, table->name, NULL);
}

int dc_unit_column(const struct dc_table *table)
{
    int column = table->kind == DC_SUMMARY ? dc_column_named(table, "unit") : DC_NO_COLUMN;
    return column != DC_NO_COLUMN && table->columns[column]->type == DC_TEXT ? column
                                                                             : DC_NO_COLUMN;
}

/* Wireshark's name of a logical channel, such as ul.ccch, is UL-CCCH in the standards. */
static void respell_channel(char *keyword)
{
    if (!strchr(keyword, '.') || !strstr(keyword, "cch"))
        return;
    for (; *keyword; keyword++)
        *keyword = (char)(*keyword == '.' ? '-' : toupper((unsigned char)*keyword));
}

struct dc_title dc_keywords_in_words(struct dc_cell keywords, struct dc_cell unit)
{
    struct dc_title title = {""};
    struct dc_title raw = {""};
    struct dc_title unit_text = {""};
    append(&raw, keywords.present ? keywords.as.text : "", keywords.length);
    append(&unit_text, unit.present ? unit.as.text : "", unit.length);
    for (char *keyword = raw.text; *keyword;) {
        size_t length = strcspn(keyword, " ");
        bool is_last = !keyword[length];
        keyword[length] = '\0';
        respell_channel(keyword);
        struct dc_title words = dc_name_in_words(keyword, unit_text.text);
        const char *shown = dc_is_name(keyword) ? words.text : keyword;
        append(&title, shown, strlen(shown));
        append(&title, " ", !is_last);
        keyword += length + !is_last;
    }
    return title;
}
