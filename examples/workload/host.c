/* The workload on the host: marker_workload [PREFIX] writes PREFIX-<time>-<pid>-0001.dlf. Each
 * finished frame flows to a second thread. */
#include "workload.h"

#include <diagconv/marker_posix.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

enum { FRAMES = 100 };

static sem_t frames_waiting;

static void hand_over(int frame)
{
    DCM_FLOW_START("finished frame", (uint32_t)frame);
    sem_post(&frames_waiting);
}

static void *take_frames(void *unused)
{
    dcm_name_thread(dcm_posix_thread(), "display");
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        sem_wait(&frames_waiting);
        DCM_FLOW_END("finished frame", frame);
    }
    return unused;
}

static bool run_threads(void)
{
    pthread_t display;
    sem_init(&frames_waiting, 0, 0);
    errno = pthread_create(&display, NULL, take_frames, NULL);
    if (errno)
        return false;
    dcm_name_thread(dcm_posix_thread(), "audio");
    run_workload(FRAMES, hand_over);
    pthread_join(display, NULL);
    return true;
}

int main(int count, char **arguments)
{
    const struct dcm_posix_options options = {.prefix = count > 1 ? arguments[1] : "workload"};
    if (dcm_posix_open(&options) && run_threads() && dcm_posix_close())
        return 0;
    perror(options.prefix);
    return 1;
}
