/* Entries and names, as records for the port. */
#include "buffer.h"

enum { NAME_HEAD_BYTES = 6, MOST_NAME_ENTRY_BYTES = NAME_HEAD_BYTES + 2 * DC_MOST_NAME_BYTES + 1 };

/* Puts a head into the words before `entries`. */
static bool send_record(struct dcm_thread *thread, uint64_t *entries, size_t bytes, uint64_t kind,
                        uint64_t count, uint64_t dropped)
{
    const struct dcm_port *port = &thread->port;
    const struct dcm_setup *setup = &thread->setup;
    uint64_t *head = entries - HEAD_WORDS;
    size_t length = HEAD_WORDS * sizeof *head - HEAD_PADDING + bytes;
    head[0] = (uint64_t)length << 32 | (uint64_t)setup->log_code << 48;
    head[1] = 0; /* timestamp */
    head[2] = DC_MARKER_MAGIC | (uint64_t)DC_MARKER_VERSION << 32 | kind << 40 | count << 48;
    head[3] = setup->thread_id | (uint64_t)thread->sequence << 32;
    head[4] = port->ticks_per_second | dropped << 32;
    head[5] = port->counters | (uint64_t)port->counter_bits << 8 |
              (uint64_t)thread->call_packets << 16 | (uint64_t)setup->run_id << 32;
    bool is_sent = port->write_record(port->context, (uint8_t *)head + HEAD_PADDING, length);
    thread->sequence += is_sent;
    return is_sent;
}

/* Each head overwrites entries that have been sent, so nothing is copied. */
static bool send_up_to(struct dcm_thread *thread, const uint64_t *end)
{
    size_t most_words = thread->setup.max_record_bytes / sizeof *end - HEAD_WORDS;
    while (thread->unsent < end || thread->dropped_before) {
        size_t count = 0;
        size_t words = 0;
        /* Counted out, since Hexagon has no instruction to divide. */
        for (; thread->unsent + words < end && words + thread->entry_words <= most_words; count++)
            words += thread->entry_words;
        if (!send_record(thread, thread->unsent, words * sizeof *end, DC_PACKET_OF_MARKERS, count,
                         thread->dropped_before))
            return false;
        thread->unsent += words;
        thread->dropped_before = 0;
    }
    return true;
}

bool dcm_empty_buffer(struct dcm_thread *thread)
{
    if (!send_up_to(thread, thread->next))
        return false;
    thread->next = thread->unsent = dcm_first_entry(thread);
    thread->dropped_before = thread->dropped_after;
    thread->dropped_after = 0;
    return true;
}

void dcm_send_entries(struct dcm_thread *thread)
{
    if (!dcm_begin_sending(thread))
        return;
    send_up_to(thread, __atomic_load_n(&thread->next, __ATOMIC_ACQUIRE));
    dcm_end_sending(thread, IDLE);
}

bool dcm_close(struct dcm_thread *thread)
{
    if (!thread)
        return false;
    if (!dcm_try_sending(thread))
        return dcm_is_closed(thread);
    /* In this order: once a marker is dropped, no entry follows. */
    uint32_t dropped = __atomic_load_n(&thread->dropped_after, __ATOMIC_ACQUIRE);
    const uint64_t *end = __atomic_load_n(&thread->next, __ATOMIC_ACQUIRE);
    bool is_sent =
        send_up_to(thread, end) &&
        (!dropped || send_record(thread, thread->unsent, 0, DC_PACKET_OF_MARKERS, 0, dropped));
    dcm_end_sending(thread, is_sent ? CLOSED : IDLE);
    return is_sent;
}

static size_t fitting_length(const char *name)
{
    size_t length = 0;
    while (length < DC_MOST_NAME_BYTES && name[length])
        length++;
    while (length && ((unsigned char)name[length] & 0xC0) == 0x80)
        length--; /* not in the middle of a character */
    return length;
}

/* Puts a length and that many bytes, and returns where they end. */
static char *put_text(char *to, const char *text)
{
    size_t length = fitting_length(text);
    *to = (char)length;
    dcm_copy(to + 1, text, length);
    return to + 1 + length;
}

/* Of a path that is too long, the end says most. */
static const char *fitting_end(const char *path)
{
    while (path[fitting_length(path)] || ((unsigned char)*path & 0xC0) == 0x80)
        path++;
    return path;
}

bool dcm_send_name(struct dcm_thread *thread, uint8_t what, uint32_t id, const char *name,
                   const char *file)
{
    uint64_t words[HEAD_WORDS + MOST_NAME_ENTRY_BYTES / sizeof(uint64_t) + 1];
    uint64_t *entry = words + HEAD_WORDS;
    *entry = id | (uint64_t)what << 32;
    char *end = put_text((char *)entry + NAME_HEAD_BYTES - 1, name);
    if (file)
        end = put_text(end, fitting_end(file));
    return send_record(thread, entry, (size_t)(end - (char *)entry), DC_PACKET_OF_NAMES, 1, 0);
}

static bool give_name(struct dcm_thread *thread, uint8_t what, uint32_t id, const char *name)
{
    if (!dcm_begin_sending(thread))
        return false;
    bool is_sent = dcm_send_name(thread, what, id, name, NULL);
    dcm_end_sending(thread, IDLE);
    return is_sent;
}

bool dcm_name_event(struct dcm_thread *thread, uint32_t event, const char *name)
{
    return thread && name && give_name(thread, DC_NAME_OF_EVENT, event, name);
}

bool dcm_name_thread(struct dcm_thread *thread, const char *name)
{
    return thread && name && give_name(thread, DC_NAME_OF_THREAD, thread->setup.thread_id, name);
}

static bool is_in_identifier(char letter)
{
    return (letter >= '0' && letter <= '9') || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z') ||
           letter == '_' || letter & 0x80;
}

/* Returns what follows `start` in `text`, or NULL if that starts otherwise. */
static const char *after(const char *text, const char *start)
{
    while (*start && *text == *start)
        text++, start++;
    return *start ? NULL : text;
}

/* Returns where `name` last stands before parameters, or 0. GCC spells a lambda's name in its own
 * way, and both compilers end with a template's arguments in brackets. */
static size_t find_function(const char *signature, const char *name)
{
    size_t found = 0;
    for (size_t at = 1; signature[at] && !after(signature + at, " ["); at++) {
        const char *rest = after(signature + at, name);
        if (!rest && after(name, "operator()"))
            rest = after(signature + at, "<lambda");
        if (rest && *rest == '(' && signature[at - 1] == ':')
            found = at;
    }
    return found;
}

static int depth_change(char letter)
{
    return (letter == '>' || letter == ')' || letter == '}') -
           (letter == '<' || letter == '(' || letter == '{');
}

/* Puts the namespaces, classes and functions around a C++ function before its name, so that
 * Decoder::run is not Renderer::run. Compilers spell all else in a signature differently, so it is
 * left out: "void {anonymous}::audio::Queue<T>::put(T)" gives "audio::Queue::put". Fills `buffer`
 * from its end. */
static const char *qualified_name(const struct dcm_site *site, char buffer[DC_MOST_NAME_BYTES + 1])
{
    const char *signature = site->signature;
    if (!*signature)
        return site->name;
    size_t length = fitting_length(site->name);
    char *start = buffer + DC_MOST_NAME_BYTES - length;
    dcm_copy(start, site->name, length);
    start[length] = '\0';
    for (size_t at = find_function(signature, site->name); at > 2 && signature[at - 1] == ':';) {
        at -= 2;
        if (at > 6 && after(signature + at - 7, ") const"))
            at -= 6;
        for (int depth = 0; at && (depth || depth_change(signature[at - 1]) > 0); at--)
            depth += depth_change(signature[at - 1]);
        for (length = 0; at && is_in_identifier(signature[at - 1]); at--)
            length++;
        if (!length)
            continue; /* a namespace or a class with no name */
        if (length + 2 > (size_t)(start - buffer))
            break;
        start -= length + 2;
        dcm_copy(start, signature + at, length);
        dcm_copy(start + length, "::", 2);
    }
    return start;
}

void dcm_send_site(struct dcm_thread *thread, struct dcm_site *site, uint32_t type)
{
    char buffer[DC_MOST_NAME_BYTES + 1];
    const char *name = qualified_name(site, buffer);
    uint64_t event = dc_event_id_of_name(name, fitting_length(name));
    uint32_t high_half = DC_ENTRY_BY_NAME | (uint32_t)(uint8_t)(event >> 32) << 8;
    /* Several threads may be here at once, and all store the same. */
    __atomic_store_n(&site->event_word[0], (uint32_t)event, __ATOMIC_RELAXED);
    __atomic_store_n(&site->event_word[1], high_half, __ATOMIC_RELAXED);
    uint8_t what = type <= DC_ENTRY_END ? DC_SITE_OF_SCOPE : DC_SITE_OF_OTHER_MARKER;
    uint32_t ticket = thread->extension.in_use.ticket;
    if (dcm_send_name(thread, what, site->line, name, site->file))
        __atomic_store_n(dcm_ticket_slot(site, ticket), ticket, __ATOMIC_RELEASE);
}
