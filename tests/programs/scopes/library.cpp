/* A shared library, which is built three times with another MODULE each time. */
#include <diagconv/marker_scope.h>
#include <stdexcept>

#define QUOTED(name) #name
#define NAME_OF(name) QUOTED(name)

namespace
{
template <typename Sample> struct Codec {
    static void check(Sample frame)
    {
        DCM_FUNCTION();
        if (frame % 5 == 0)
            throw std::runtime_error("bad frame");
    }
};
} // namespace

extern "C" __attribute__((visibility("default"))) void MODULE(unsigned frame)
{
    DCM_SCOPE(NAME_OF(MODULE));
    if (frame % 2)
        return;
    DCM_SCOPE("even frame");
    Codec<unsigned>::check(frame);
}
