/* Every call of the marker library, in code that is both C and C++. Prints how many of their
 * arguments were evaluated. */
#include <diagconv/marker_file.h>
#include <diagconv/marker_hexagon.h>
#include <diagconv/marker_memory.h>
#include <diagconv/marker_posix.h>
#include <diagconv/marker_scope.h>
#include <stdio.h>

static uint32_t evaluated;

static uint32_t event(void)
{
    evaluated++;
    return 1;
}

static struct dcm_thread *no_thread(void)
{
    return NULL;
}

static void mark_by_name(void)
{
    DCM_FUNCTION();
    DCM_SCOPE("scope");
    DCM_INSTANT("instant", event());
    DCM_FLOW_START("flow", 0);
    DCM_FLOW_END("flow", 0);
}

int main(void)
{
    if (!dcm_posix_open(NULL))
        dcm_posix_open_file("fixed.dlf", NULL);
    struct dcm_thread *thread = dcm_posix_thread();
    dcm_name_thread(thread, "main");
    dcm_name_event(thread, event(), "work");
    dcm_start(thread, event());
    dcm_instant(thread, 2, event());
    dcm_flow_start(thread, 3, 0);
    dcm_flow_end(thread, 3, 0);
    mark_by_name();
    dcm_open_scopes(thread, no_thread);
    dcm_flush(thread);
    dcm_end(thread, event());
    struct dcm_meter meter;
    struct dcm_cost cost;
    dcm_posix_meter_open(&meter);
    dcm_meter_start(&meter);
    dcm_meter_read(&meter, &cost);
    dcm_posix_meter_close(&meter);
    bool is_closed = dcm_close(thread) && dcm_posix_close();
    printf("%u", evaluated);
    return !is_closed;
}
