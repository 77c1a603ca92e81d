#include "process.h"

#include "environment.h"
#include "file_status.h"
#include "host_program.h"
#include "system.h"
#include "threading.h"

#include <pthread.h>

const char dc_folder_list_separator = ';', dc_folder_list_quote = '"';

/* NULL stands for the program. */
static struct dc_path file_of(HMODULE module)
{
    struct dc_wide_path path = {L""};
    GetModuleFileNameW(module, path.text, PATH_MAX);
    return dc_narrow_path(path.text);
}

static struct dc_path prefix_of(HMODULE module)
{
    struct dc_path path = dc_resolved_path(file_of(module).text);
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(path.text, '/');
        *(slash ? slash : path.text) = '\0';
    }
    return path;
}

struct dc_path dc_own_program(void)
{
    return file_of(NULL);
}

struct dc_path dc_install_prefix(void)
{
    return prefix_of(NULL);
}

struct dc_path dc_library_prefix(void)
{
    extern IMAGE_DOS_HEADER __ImageBase; /* the start of the DLL that holds this code */
    return prefix_of((HMODULE)&__ImageBase);
}

uint64_t dc_process_id(void)
{
    return GetCurrentProcessId();
}

char *const *dc_environment(void)
{
    return _environ;
}

bool dc_set_variable(const char *name, const char *value)
{
    return _putenv_s(name, value) == 0;
}

struct dc_path dc_data_home(void)
{
    struct dc_wide_path path = {L""};
    GetEnvironmentVariableW(L"APPDATA", path.text, PATH_MAX);
    return dc_narrow_path(path.text);
}

size_t dc_usable_cores(void)
{
    DWORD_PTR ours = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &ours, &(DWORD_PTR){0});
    return ours ? (size_t)__builtin_popcountll(ours) : 1;
}

double dc_steady_seconds(void)
{
    LARGE_INTEGER now;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&per_second);
    return (double)now.QuadPart / (double)per_second.QuadPart;
}

/* Each thread has the stack that the program was linked with, which is larger. */
void dc_start_thread(void *(*work)(void *unused), size_t stack_bytes)
{
    (void)stack_bytes;
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) == 0)
        pthread_detach(thread);
}

void dc_sleep(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}
