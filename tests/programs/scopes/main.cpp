/* Four threads give 1000 frames each to two linked libraries. A third is loaded and unloaded twice,
 * and gets 1000 frames each time. Meanwhile the main thread forks, which writes all buffers. */
#include <cstdlib>
#include <diagconv/marker_scope.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdexcept>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

extern "C" void decode(unsigned frame), render(unsigned frame);

static struct Global {
    Global()
    {
        DCM_SCOPE("before main");
    }
    ~Global()
    {
        DCM_SCOPE("after main");
    }
} global;

static void give_frames(void (*module)(unsigned))
{
    for (unsigned frame = 0; frame < 1000; frame++) {
        try {
            module(frame);
        } catch (const std::runtime_error &) {
            DCM_INSTANT("bad frame", frame);
        }
    }
}

static void work(unsigned number)
{
    DCM_FLOW_END("thread start", number);
    DCM_FUNCTION();
    pthread_setname_np(pthread_self(), ("worker" + std::to_string(number)).c_str());
    give_frames(decode);
    give_frames(render);
}

static void use_effect()
{
    void *library = dlopen("./libeffect.so", RTLD_NOW);
    give_frames(reinterpret_cast<void (*)(unsigned)>(dlsym(library, "effect")));
    dlclose(library);
    if (dlopen("./libeffect.so", RTLD_NOW | RTLD_NOLOAD))
        std::abort();
}

int main()
{
    std::vector<std::thread> threads;
    for (unsigned number = 0; number < 4; number++) {
        DCM_FLOW_START("thread start", number);
        threads.emplace_back(work, number);
    }
    for (int round = 0; round < 2; round++) {
        if (fork() == 0)
            execl("/bin/true", "true", nullptr);
        wait(nullptr);
        use_effect();
    }
    for (std::thread &thread : threads)
        thread.join();
}
