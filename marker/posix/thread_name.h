/* Logs the name that pthread_setname_np gave a thread, unless dcm_name_thread gave it one. */
#ifndef DCM_POSIX_THREAD_NAME_H
#define DCM_POSIX_THREAD_NAME_H

#include <diagconv/marker.h>
#include <sys/types.h>

struct dcm_thread_name {
    char logged[16]; /* the kernel's names have up to 15 bytes */
    bool is_programs_choice;
};

/* Call this before each of the thread's records is written, since a name may come at any time. */
void dcm_follow_thread_name(struct dcm_thread_name *name, struct dcm_thread *thread,
                            pid_t kernel_id, const uint8_t *record);

#endif
