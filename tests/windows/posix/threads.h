/* What the plugins in tests/plugins use of C11's threads and of POSIX's signals. */
#ifndef WINDOWS_THREADS_H
#define WINDOWS_THREADS_H

#include <time.h>
#include <unistd.h>

#define thrd_sleep(span, rest) usleep((span)->tv_nsec / 1000)
#define pause() sleep(24 * 60 * 60)
#define SIGKILL SIGABRT
/* This always fails, so a case that needs it must be left out. */
#define kill(process, number) (-1)

#endif
