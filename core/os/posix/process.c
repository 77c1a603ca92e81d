#include "process.h"

#include <libgen.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct dc_path dc_own_program(void)
{
    return (struct dc_path){"/proc/self/exe"};
}

struct dc_path dc_install_prefix(void)
{
    char program[PATH_MAX];
    return dc_path("%s", realpath(dc_own_program().text, program) ? dirname(dirname(program)) : "");
}

size_t dc_usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

double dc_steady_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

char *const *dc_environment(void)
{
    return environ;
}
