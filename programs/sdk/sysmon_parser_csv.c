/* The command line of the Hexagon SDK's older SysmonParser, which writes CSV files only. */
#include "parser.h"

#include "habits.h"

#include <strings.h>

static const char usage[] =
    "Usage: SysmonParser INPUT OUTDIR default|user\n"
    "\n"
    "Writes the Hexagon SDK's CSV files for a sysMon capture. The capture shows its own\n"
    "mode, so a mode that disagrees only gets a warning. This is diagconv " DC_VERSION ".\n"
    "\n"
    "Example:\n"
    "  SysmonParser sysmon_cdsp.bin results default\n";

int main(int count, char **arguments)
{
    if (count == 2 && (strcmp(arguments[1], "--help") == 0 || strcmp(arguments[1], "-h") == 0 ||
                       strcmp(arguments[1], "--version") == 0)) {
        fputs(usage, stdout);
        return (int)dc_flush_output(DC_EXIT_DONE);
    }
    char **inputs = arguments + 1;
    size_t input_count = count == 4;
    dc_expand_typed_paths(&inputs, &input_count, 0);
    if (input_count != 1 || !arguments[2][0] ||
        (strcasecmp(arguments[3], "default") != 0 && strcasecmp(arguments[3], "user") != 0)) {
        fputs(usage, stderr);
        return DC_EXIT_WRONG_CALL;
    }
    return (int)run_parser(&(struct request){
        {inputs[0]}, dc_typed_path(arguments[2]), .wants_csv = true, .mode = arguments[3]});
}
