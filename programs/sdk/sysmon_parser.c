/* The command line of the Hexagon SDK's sysmon_parser. */
#include "parser.h"

#include "habits.h"

#include <getopt.h>

static const char usage[] =
    "Usage: sysmon_parser [INPUT] [--tlp FILE] [--outdir DIR] [--summary] [--tname A,B]\n"
    "\n"
    "Writes the Hexagon SDK's CSV files and HTML pages for a sysMon capture, a TLP\n"
    "capture, or both. This is diagconv " DC_VERSION ".\n"
    "\n"
    "  --tlp FILE      a capture of the thread-level profiler\n"
    "  --outdir DIR    where the files go (default: the current folder)\n"
    "  --summary       write only the HTML pages\n"
    "  --tname A,B     plot these threads at first on the TLP page\n"
    "  --LPI           accepted; island mode is decoded with or without it\n"
    "\n"
    "DIAGCONV_METRICS may name a CSV file of further events, metrics or cores.\n"
    "\n"
    "Example:\n"
    "  sysmon_parser sysmon_cdsp.bin --tlp sysmontlp_cdsp.bin --outdir results\n";

enum { OPERAND = 1, SYSMON = 0, TLP = 1 };

/* These two return false for a wrong call. */
static bool take_input(const char **input, char *word)
{
    char **paths = &word;
    size_t count = 1;
    dc_expand_typed_paths(&paths, &count, 0);
    bool is_the_only_one = !*input && count == 1;
    *input = paths[0];
    return is_the_only_one;
}

static bool take_option(struct request *request, int option)
{
    const char **input = &request->inputs[option == 't' ? TLP : SYSMON];
    switch (option) {
    case OPERAND:
    case 't':
        return take_input(input, optarg);
    case 'o':
        request->folder = dc_typed_path(optarg);
        return optarg[0];
    case 's':
        request->wants_csv = false;
        return true;
    case 'n':
        request->thread_names = optarg;
        return true;
    default:
        return option == 'l';
    }
}

int main(int count, char **arguments)
{
    static const struct option options[] = {
        {"tlp", required_argument, NULL, 't'},   {"outdir", required_argument, NULL, 'o'},
        {"tname", required_argument, NULL, 'n'}, {"summary", no_argument, NULL, 's'},
        {"LPI", no_argument, NULL, 'l'},         {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'h'},     {0},
    };
    struct request request = {.folder = ".", .wants_csv = true, .wants_pages = true};
    bool is_right = true;
    /* The dash keeps the words in their order, and gives each operand as an option. */
    for (int option; (option = getopt_long(count, arguments, "-h", options, NULL)) != -1;) {
        if (option == 'h') {
            fputs(usage, stdout);
            return (int)dc_flush_output(DC_EXIT_DONE);
        }
        is_right &= take_option(&request, option);
    }
    if (is_right && optind == count && (request.inputs[SYSMON] || request.inputs[TLP]))
        return (int)run_parser(&request);
    fputs(usage, stderr);
    return DC_EXIT_WRONG_CALL;
}
