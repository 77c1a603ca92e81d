/* Preloaded, it kills a program and its worker before rename number $KILL_AT of them all. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t first_process;

__attribute__((constructor)) static void note_first_process(void)
{
    first_process = getpid();
}

int renameat(int oldfd, const char *old, int newfd, const char *new)
{
    const char *fatal = getenv("KILL_AT");
    int count = open("count", O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (fatal && write(count, "x", 1) == 1 &&
        lseek(count, 0, SEEK_CUR) == strtol(fatal, NULL, 10)) {
        kill(first_process, SIGKILL);
        raise(SIGKILL);
    }
    close(count);
    return (int)syscall(SYS_renameat2, oldfd, old, newfd, new, 0);
}

int rename(const char *old, const char *new)
{
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}
