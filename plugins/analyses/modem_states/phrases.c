#include "phrases.h"

#include "digits.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

struct phrase cell_name(struct cell cell)
{
    struct phrase phrase;
    char *out = stpcpy(phrase.text, technology_name(cell.technology));
    if (cell.is_identified) {
        out = dc_put_uint(stpcpy(out, " "), cell.arfcn);
        *dc_put_uint(stpcpy(out, "/"), cell.pci) = '\0';
    }
    return phrase;
}

struct phrase cell_phrase(struct cell cell)
{
    struct phrase phrase = cell_name(cell);
    for (char *letter = phrase.text; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return phrase;
}

struct phrase place_phrase(struct moment moment, struct cell cell)
{
    struct phrase phrase = {"at an unknown time"};
    if (is_timed(moment))
        snprintf(phrase.text, sizeof phrase.text, "at %.1f s", (double)moment.time_ns / 1e9);
    if (cell.is_identified)
        stpcpy(stpcpy(strchr(phrase.text, '\0'), " on "), cell_phrase(cell).text);
    if (cell.subscription > 1)
        *dc_put_uint(stpcpy(strchr(phrase.text, '\0'), " with SIM "), cell.subscription) = '\0';
    return phrase;
}

struct phrase level_phrase(float rsrp_dbm)
{
    struct phrase phrase = {""};
    if (!isnan(rsrp_dbm))
        snprintf(phrase.text, sizeof phrase.text, " at %.0f dBm", (double)rsrp_dbm);
    return phrase;
}

struct phrase times_phrase(uint64_t count)
{
    struct phrase phrase = {"once"};
    if (count != 1)
        snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 " times", count);
    return phrase;
}
