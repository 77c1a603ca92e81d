/* A program that has scopes and no call to open: scope_habits [HABIT [ARGUMENT]]. */
#include <diagconv/marker_posix.h>
#include <diagconv/marker_scope.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *argument;
static sem_t has_marked;

static int step(int number)
{
    DCM_FUNCTION();
    if (number % 2)
        return 1;
    DCM_SCOPE("even");
    return 0;
}

static void *step_and_stay(void *unused)
{
    step(1);
    sem_post(&has_marked);
    pause();
    return unused;
}

static int leave_thread_running(void)
{
    pthread_t thread;
    return sem_init(&has_marked, 0, 0) || pthread_create(&thread, NULL, step_and_stay, NULL) ||
           sem_wait(&has_marked) || pthread_setname_np(thread, "named later");
}

static int become_daemon(void)
{
    return leave_thread_running() || daemon(0, 1) || step(2);
}

static int mark_in_child_that_ends_abruptly(void)
{
    struct dcm_thread *thread = dcm_posix_thread();
    if (fork() == 0) {
        if (argument)
            dcm_instant(thread, 1, 0);
        _exit(0);
    }
    return wait(NULL) < 0;
}

/* This is what daemon does, with a marker between its two steps. */
static int mark_between_fork_and_end(void)
{
    if (fork() == 0)
        return 0;
    pthread_t thread;
    if (sem_init(&has_marked, 0, 0) || pthread_create(&thread, NULL, step_and_stay, NULL) ||
        sem_wait(&has_marked))
        return 1;
    _exit(0);
}

static int become_program(void)
{
    return execlp("true", "true", NULL);
}

static int open_log_inside_scope(void)
{
    DCM_SCOPE("open");
    return !dcm_posix_open_file("own.dlf", NULL) || step(2) ||
           !dcm_name_thread(dcm_posix_thread(), "own name") ||
           pthread_setname_np(pthread_self(), "kernel's name");
}

static int run_command(void)
{
    /* NOLINTNEXTLINE(cert-env33-c): the test gives the command */
    return !dcm_flush(dcm_posix_thread()) || system(argument);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        int (*show)(void);
    } habits[] = {
        {"leave-thread-running", leave_thread_running},
        {"become-daemon", become_daemon},
        {"fork", mark_in_child_that_ends_abruptly},
        {"end-parent", mark_between_fork_and_end},
        {"exec", become_program},
        {"open", open_log_inside_scope},
        {"run", run_command},
    };
    for (int number = 0; number < 3; number++)
        step(number);
    argument = count > 2 ? arguments[2] : NULL;
    for (size_t index = 0; count > 1 && index < sizeof habits / sizeof *habits; index++) {
        if (strcmp(arguments[1], habits[index].name) == 0)
            return habits[index].show();
    }
    return 0;
}
