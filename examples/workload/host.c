/* The workload on the host: marker_workload [PREFIX] writes PREFIX-<time>-<pid>-0001.dlf. */
#include "workload.h"

#include <diagconv/marker_posix.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    const struct dcm_posix_options options = {.prefix = count > 1 ? arguments[1] : "workload"};
    if (dcm_posix_open(&options)) {
        run_workload(dcm_posix_thread(), 100);
        if (dcm_posix_close())
            return 0;
    }
    perror(options.prefix);
    return 1;
}
