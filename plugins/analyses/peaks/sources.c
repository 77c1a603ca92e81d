#include "sources.h"

static struct source *find_or_add(struct sources *sources, struct dc_host *host,
                                  struct dc_cell name, int64_t time_ns)
{
    uint64_t count = dc_map_count(&sources->by_name);
    const char *key = name.present ? name.as.text : "";
    struct source *source = dc_map_value(host, &sources->by_name, key, name.length, sizeof *source);
    if (source && dc_map_count(&sources->by_name) > count)
        *source = (struct source){dc_data(name.present ? source + 1 : NULL, name.length), count,
                                  time_ns, DC_NO_INTERVAL};
    return source;
}

struct source *source_of(struct sources *sources, struct dc_host *host, struct dc_cell name,
                         struct dc_interval time_ns)
{
    struct source *source = sources->latest;
    name.length = name.present ? name.length : 0;
    if (!source || source->name.length != name.length ||
        (name.length && memcmp(source->name.as.text, name.as.text, name.length) != 0))
        source = sources->latest = find_or_add(sources, host, name, time_ns.first);
    if (source) {
        dc_interval_cover(&source->time_ns, time_ns.first);
        dc_interval_cover(&source->time_ns, time_ns.last);
    }
    return source;
}

bool sources_overlap(const struct sources *sources, struct dc_host *host)
{
    struct dc_spool *ranges = host->spool_open(host);
    for (const struct source *each = NULL; (each = dc_map_next(&sources->by_name, each));) {
        const struct dc_key key = {
            {key_of_time(each->time_ns.first), key_of_time(each->time_ns.last)}};
        host->spool_append(ranges, &key, NULL, 0);
    }
    bool overlap = false;
    uint64_t latest_end = 0;
    host->spool_replay(ranges);
    for (struct dc_item item; !overlap && host->spool_next(ranges, &item);) {
        overlap = item.key.word[0] < latest_end;
        latest_end = item.key.word[1];
    }
    host->spool_close(ranges);
    return overlap;
}
