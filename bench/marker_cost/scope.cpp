/* scope COUNT marks that many empty spans, and prints the thread's CPU nanoseconds for each. It is
 * built with -DNUMBERED for dcm_start and dcm_end, with -DTRACY_ENABLE for Tracy's zone, and with
 * neither for DCM_SCOPE. */
#include <cstdio>
#include <cstdlib>
#include <ctime>
#ifdef TRACY_ENABLE
#include <tracy/Tracy.hpp>
#else
#include <diagconv/marker_posix.h>
#include <diagconv/marker_scope.h>
#endif

static double cpu_ns()
{
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * now.tv_sec + now.tv_nsec;
}

int main(int count, char **arguments)
{
    long spans = count == 2 ? atol(arguments[1]) : 1;
#ifdef NUMBERED
    dcm_thread *thread = dcm_posix_thread();
#endif
    double start = cpu_ns();
    for (long index = 0; index < spans; index++) {
#if defined(NUMBERED)
        dcm_start(thread, 1);
        dcm_end(thread, 1);
#elif defined(TRACY_ENABLE)
        ZoneScopedN("work");
#else
        DCM_SCOPE("work");
#endif
    }
    printf("%f\n", (cpu_ns() - start) / spans);
}
