#include "thread_name.h"

#include "../buffer.h"
#include "diag_log.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NAME_BYTES = sizeof((struct dcm_thread_name *)0)->logged };

/* Leaves `name` empty if the thread is gone. pthread_getname_np would not be safe in that case. */
static void read_name(pid_t kernel_id, char name[NAME_BYTES])
{
    if (kernel_id == syscall(SYS_gettid)) {
        prctl(PR_GET_NAME, name);
        return;
    }
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/comm", (int)kernel_id);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    ssize_t length = read(descriptor, name, NAME_BYTES);
    name[length > 0 ? length - 1 : 0] = '\0'; /* in place of the line's end */
    close(descriptor);
}

/* A thread that nobody has named is called after the program's file. */
static bool is_default(const char *name)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): this is how the kernel gives the path */
    const char *path = (const char *)getauxval(AT_EXECFN);
    const char *slash = path ? strrchr(path, '/') : NULL;
    return path && strncmp(name, slash ? slash + 1 : path, NAME_BYTES - 1) == 0;
}

void dcm_follow_thread_name(struct dcm_thread_name *name, struct dcm_thread *thread,
                            pid_t kernel_id, const uint8_t *record)
{
    const uint8_t *packet = record + DC_LOG_HEADER_BYTES;
    if (packet[DC_MARKER_KIND_OFFSET] == DC_PACKET_OF_NAMES) {
        name->is_programs_choice |= packet[DC_FIRST_WHAT_OFFSET] == DC_NAME_OF_THREAD;
        return;
    }
    if (name->is_programs_choice)
        return;
    char current[NAME_BYTES] = "";
    read_name(kernel_id, current);
    if (!*current || is_default(current) || strcmp(current, name->logged) == 0)
        return;
    if (dcm_send_name(thread, DC_NAME_OF_THREAD, thread->setup.thread_id, current, NULL))
        dcm_copy(name->logged, current, NAME_BYTES);
    name->is_programs_choice = false; /* that record has come through here too */
}
