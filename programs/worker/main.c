/* diagconv-worker: the program in which plugins run. The runner starts it, and nobody else. */
#include "allocator.h"
#include "printed_table.h"
#include "sdk_output.h"
#include "serving.h"
#include "stop_signal.h"

int main(int count, char **arguments)
{
    static const struct dc_builtin_output outputs[] = {
        {"table", dc_print_table},
        {"sdk", open_sdk_output, close_sdk_output},
        {NULL},
    };
    dc_return_large_blocks();
    dc_survive_failed_writes();
    return dc_serve(count, arguments, outputs);
}
