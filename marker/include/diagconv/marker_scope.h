/* Markers that take one line, and need no number, handle or naming call:
 *
 *     DCM_SCOPE("decode");    a span from here to the end of the block, however that is left
 *     DCM_FUNCTION();         the same, named after the function, as decode or Decoder::run
 *     DCM_INSTANT("queue length", count);
 *     DCM_FLOW_START("frame", number);    and on any thread    DCM_FLOW_END("frame", number);
 *
 * A name is a string literal of at most 255 bytes. It is the same event in every file, library
 * and build. On Linux, a program logs if DIAGCONV_MARKERS names a file, or once it has called
 * dcm_posix_open. Other ports call dcm_open_scopes on each thread.
 *
 * With DIAGCONV_NO_MARKERS defined, all of this compiles to nothing and nothing needs linking. */
#ifndef DIAGCONV_MARKER_SCOPE_H
#define DIAGCONV_MARKER_SCOPE_H

#include "marker.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the dcm_thread of the thread that calls it, or NULL if that has none. */
typedef struct dcm_thread *dcm_thread_finder(void);

#ifndef DIAGCONV_NO_MARKERS
#pragma GCC visibility push(default)

/* Lets a thread mark by name. Call it on the thread itself, right after opening it and with the
 * same `current_thread` for all threads: it measures what such a marker costs there. Returns false
 * if the thread is not open, has marked already, or is not what `current_thread` returns. */
bool dcm_open_scopes(struct dcm_thread *thread, dcm_thread_finder *current_thread);

/* The rest of this header serves the macros at its end. */

#define DCM_SITE_TICKETS 16

/* One line of source that marks by name. Its first use in a log writes its name and place there. */
struct dcm_site {
    const char *name;
    const char *signature; /* of the function that `name` is taken from; else empty */
    const char *file;
    uint32_t line;
    uint32_t event_word[2];             /* the low and the high half, as in a marker entry */
    uint32_t tickets[DCM_SITE_TICKETS]; /* of the threads whose log has the name */
};

extern dcm_thread_finder *dcm_current_thread; /* NULL until a thread can mark by name */

/* Each call gets a pointer of its own to the site. Given one address twice, a compiler for Hexagon
 * would spend a packet on keeping it in a register, which would count as the program's work. */
void dcm_site_start(struct dcm_site **site);
void dcm_site_end(struct dcm_site **site);
void dcm_site_instant(struct dcm_site **site, uint32_t value);
void dcm_site_flow_start(struct dcm_site **site, uint32_t value);
void dcm_site_flow_end(struct dcm_site **site, uint32_t value);

#pragma GCC visibility pop

#define DCM_INLINE __attribute__((always_inline)) static inline

/* Hexagon leaves this check to the library, so that a scope runs only packets that were measured.
 */
DCM_INLINE bool dcm_may_be_logging(void)
{
#ifdef __hexagon__
    return true;
#else
    return __atomic_load_n(&dcm_current_thread, __ATOMIC_RELAXED);
#endif
}

/* A scope that started before the log was opened gets no end either. */
struct dcm_scope {
    struct dcm_site **site;
    bool has_started;
};

DCM_INLINE struct dcm_scope dcm_enter_scope(struct dcm_site **for_start, struct dcm_site **for_end)
{
    struct dcm_scope scope = {for_end, dcm_may_be_logging()};
    if (scope.has_started)
        dcm_site_start(for_start);
    return scope;
}

DCM_INLINE void dcm_leave_scope(const struct dcm_scope *scope)
{
    if (scope->has_started)
        dcm_site_end(scope->site);
    __asm__ volatile(""); /* a tail call would put the function's return into the span */
}

DCM_INLINE void dcm_mark_value(void (*mark)(struct dcm_site **, uint32_t), struct dcm_site **site,
                               uint32_t value)
{
    if (dcm_may_be_logging())
        mark(site, value);
}

#ifndef __cplusplus
#define DCM_STATIC_ASSERT(holds, why) __extension__ _Static_assert(holds, why)
#elif __cplusplus >= 201103L
#define DCM_STATIC_ASSERT(holds, why) static_assert(holds, why)
#else
#define DCM_STATIC_ASSERT(holds, why) (void)sizeof(char[(holds) ? 1 : -1])
#endif

/* The log holds no more of a name, so two longer ones could become one event. */
#define DCM_CHECK_NAME(name) DCM_STATIC_ASSERT(sizeof(name) <= 256, "a name has at most 255 bytes")

/* clang-format off */
#define DCM_SITE(variable, name, signature) \
    static struct dcm_site variable = {name, signature, __FILE__, __LINE__, {0, 0}, {0}}
#define DCM_DEFINE_SCOPE(number, name, signature) \
    DCM_SITE(dcm_site_##number, name, signature); \
    static struct dcm_site *dcm_start_##number = &dcm_site_##number; \
    static struct dcm_site *dcm_end_##number = &dcm_site_##number; \
    __attribute__((cleanup(dcm_leave_scope), unused)) struct dcm_scope dcm_scope_##number = \
        dcm_enter_scope(&dcm_start_##number, &dcm_end_##number)
/* This step turns __COUNTER__ into its number. */
#define DCM_NUMBERED_SCOPE(number, name, signature) DCM_DEFINE_SCOPE(number, name, signature)
#define DCM_MARK_VALUE(mark, name, value) \
    do { \
        DCM_CHECK_NAME(name); \
        DCM_SITE(dcm_site_here, "" name, ""); \
        static struct dcm_site *dcm_pointer_here = &dcm_site_here; \
        dcm_mark_value(mark, &dcm_pointer_here, value); \
    } while (0)
/* clang-format on */

#define DCM_SCOPE(name)                                                                            \
    DCM_NUMBERED_SCOPE(__COUNTER__, "" name, "");                                                  \
    DCM_CHECK_NAME(name)
#ifdef __cplusplus
#define DCM_FUNCTION() DCM_NUMBERED_SCOPE(__COUNTER__, __func__, __PRETTY_FUNCTION__)
#else
#define DCM_FUNCTION() DCM_NUMBERED_SCOPE(__COUNTER__, __func__, "")
#endif

#else

#define dcm_open_scopes(thread, current_thread)                                                    \
    dcm_nothing(sizeof *(thread) + sizeof((current_thread)() == (thread)))
#define DCM_MARK_VALUE(mark, name, value) ((void)sizeof("" name), (void)sizeof(value))
#define DCM_SCOPE(name) ((void)sizeof("" name))
#define DCM_FUNCTION() ((void)0)

#endif

#define DCM_INSTANT(name, value) DCM_MARK_VALUE(dcm_site_instant, name, value)
#define DCM_FLOW_START(name, value) DCM_MARK_VALUE(dcm_site_flow_start, name, value)
#define DCM_FLOW_END(name, value) DCM_MARK_VALUE(dcm_site_flow_end, name, value)

#ifdef __cplusplus
}
#endif

#endif
