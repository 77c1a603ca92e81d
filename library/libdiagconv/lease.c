#include "lease.h"

#include "host_program.h"
#include "log_list.h"
#include "process.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <xxhash.h>

#define LONGEST_REST_S 1.0

static _Atomic(struct dc_lease *) resting;

static void end_lease(struct dc_lease *lease)
{
    /* After a fork, the workers still belong to the parent. */
    if (!lease || lease->process != dc_process_id())
        return;
    dc_runner_close(lease->runner);
    dc_log_list_free(&lease->skipped);
    for (size_t index = 0; index < lease->arguments.count; index++)
        free((char *)lease->arguments.items[index]);
    free((void *)lease->arguments.items);
    free(lease);
}

static uint64_t hash_environment(void)
{
    uint64_t hash = 0;
    for (char *const *variable = dc_environment(); variable && *variable; variable++)
        hash = XXH64(*variable, strlen(*variable), hash);
    return hash;
}

static struct dc_lease *describe_lease(struct dc_error *error, const struct dc_log_options *options,
                                       const char *working_folder)
{
    struct dc_lease *lease = dc_allocate(error, sizeof *lease);
    if (!lease)
        return NULL;
    const struct dc_texts folders = options->plugin_folders;
    *lease = (struct dc_lease){
        .arguments.items = dc_allocate(error, (1 + folders.count) * sizeof(char *)),
        .cores = dc_log_options_cores(options),
        .process = dc_process_id(),
        .environment = hash_environment(),
    };
    for (size_t index = 0; index <= folders.count && !error->failed; index++)
        lease->arguments.items[lease->arguments.count++] =
            dc_copy_text(error, index ? folders.items[index - 1] : working_folder);
    return lease;
}

static bool can_stand_in(const struct dc_lease *old, const struct dc_lease *wanted)
{
    bool can = old && old->process == wanted->process && old->cores == wanted->cores &&
               old->environment == wanted->environment &&
               old->arguments.count == wanted->arguments.count &&
               dc_steady_seconds() - old->given_back_at_s < LONGEST_REST_S;
    for (size_t index = 0; can && index < old->arguments.count; index++)
        can = strcmp(old->arguments.items[index], wanted->arguments.items[index]) == 0;
    return can;
}

static void note_skipped(void *context, const char *line)
{
    struct dc_lease *lease = context;
    dc_log_list_add(&lease->skipped, &lease->error, line, NULL, false);
}

struct dc_lease *dc_lease_take(struct dc_error *error, const struct dc_log_options *options,
                               const char *working_folder)
{
    struct dc_lease *lease = describe_lease(error, options, working_folder);
    if (error->failed) {
        end_lease(lease);
        return NULL;
    }
    struct dc_lease *old = atomic_exchange(&resting, NULL);
    if (can_stand_in(old, lease)) {
        end_lease(lease);
        return old;
    }
    end_lease(old);
    const struct dc_path program = dc_worker_program(dc_library_prefix().text);
    const struct dc_texts arguments = lease->arguments;
    lease->runner = dc_runner_open(
        &lease->error, (struct dc_runner_options){program.text,
                                                  {arguments.items + 1, arguments.count - 1},
                                                  lease->cores,
                                                  note_skipped,
                                                  lease,
                                                  arguments.items[0]});
    if (dc_pass_on(error, &lease->error))
        return lease;
    end_lease(lease);
    return NULL;
}

void dc_lease_give_back(struct dc_lease *lease, bool is_idle)
{
    lease->given_back_at_s = dc_steady_seconds();
    end_lease(is_idle ? atomic_exchange(&resting, lease) : lease);
}
