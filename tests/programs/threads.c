/* A user of the POSIX port: threads THREADS MARKERS FILE_BYTES HOW.
 * HOW is "join", "by-hand" (which drops markers), "leave-running", "fork" or "kill". */
#include <diagconv/marker_posix.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_THREADS = 8, FLUSH_PERIOD = 3000 };

static long markers;
static const char *how;
static pthread_barrier_t have_marked;

static bool is(const char *way)
{
    return strcmp(how, way) == 0;
}

static void *mark(void *unused)
{
    struct dcm_thread *thread = dcm_posix_thread();
    bool flushes_by_hand = is("by-hand");
    dcm_name_thread(thread, "worker");
    for (long index = 0; index < markers; index += 2) {
        dcm_start(thread, 1);
        dcm_end(thread, 1);
        if (flushes_by_hand && index % FLUSH_PERIOD == 0)
            dcm_flush(thread);
    }
    pthread_barrier_wait(&have_marked);
    while (is("kill"))
        pause();
    while (is("leave-running"))
        dcm_instant(thread, 2, 0);
    return unused;
}

int main(int count, char **arguments)
{
    if (count != 5)
        return 2;
    unsigned thread_count = (unsigned)atoi(arguments[1]);
    markers = atol(arguments[2]);
    how = arguments[4];
    const struct dcm_posix_options options = {"run", (uint64_t)atol(arguments[3]),
                                              .flushes_by_hand = is("by-hand"),
                                              .without_counters = true};
    if (thread_count > MOST_THREADS || !dcm_posix_open(&options) || dcm_posix_open(&options))
        return 1;
    dcm_name_event(dcm_posix_thread(), 1, "work");
    dcm_instant(dcm_posix_thread(), 3, 0);
    if (is("fork") && fork() == 0)
        return 0;
    wait(NULL);

    pthread_t threads[MOST_THREADS];
    pthread_barrier_init(&have_marked, NULL, thread_count + 1);
    for (unsigned index = 0; index < thread_count; index++)
        pthread_create(&threads[index], NULL, mark, NULL);
    pthread_barrier_wait(&have_marked);
    if (is("kill"))
        raise(SIGKILL);
    for (unsigned index = 0; index < thread_count; index++)
        (void)(is("leave-running") ? pthread_detach(threads[index])
                                   : pthread_join(threads[index], NULL));
    return 0;
}
