#include "workload.h"

enum { LOG_POINTS = 7, POINTS = 1 << LOG_POINTS, FEW_TAPS = 8, MANY_TAPS = 40, ONE = 1 << 14 };

struct complex {
    int32_t real, imaginary;
};

struct chain {
    uint32_t noise;
    int32_t input[MANY_TAPS + POINTS];
    struct complex points[POINTS];
};

/* A square wave whose pitch changes with the frame, in noise. */
static void capture(struct chain *chain, int frame)
{
    DCM_FUNCTION();
    for (int at = 0; at < MANY_TAPS + POINTS; at++) {
        chain->noise = chain->noise * 1664525 + 1013904223;
        chain->input[at] =
            (at >> (2 + (frame & 3)) & 1 ? 100 : -100) + (int32_t)(chain->noise >> 27);
    }
}

static void filter(struct chain *chain, int taps)
{
    DCM_FUNCTION();
    for (int at = 0; at < POINTS; at++) {
        int32_t sum = 0;
        for (int tap = 0; tap < taps; tap++)
            sum += chain->input[at + tap] * (taps - tap);
        chain->points[at] = (struct complex){sum / 256, 0};
    }
}

static struct complex times(struct complex a, struct complex b)
{
    return (struct complex){(a.real * b.real - a.imaginary * b.imaginary) / ONE,
                            (a.real * b.imaginary + a.imaginary * b.real) / ONE};
}

static void reorder(struct complex *points)
{
    DCM_FUNCTION();
    for (int at = 0; at < POINTS; at++) {
        int mirrored = 0;
        for (int bit = 0; bit < LOG_POINTS; bit++)
            mirrored = mirrored << 1 | (at >> bit & 1);
        struct complex held = points[at];
        if (at < mirrored) {
            points[at] = points[mirrored];
            points[mirrored] = held;
        }
    }
}

static void butterflies(struct complex *points)
{
    DCM_FUNCTION();
    static const struct complex turns[LOG_POINTS] = {
        {-ONE, 0},      {0, -ONE},      {11585, -11585}, {15137, -6270},
        {16069, -3196}, {16305, -1606}, {16364, -804},
    };
    for (int stage = 0, half = 1; stage < LOG_POINTS; stage++, half *= 2) {
        struct complex twiddle = {ONE, 0};
        for (int first = 0; first < half; first++, twiddle = times(twiddle, turns[stage])) {
            for (int at = first; at < POINTS; at += 2 * half) {
                struct complex a = points[at];
                struct complex b = times(points[at + half], twiddle);
                points[at] =
                    (struct complex){(a.real + b.real) / 2, (a.imaginary + b.imaginary) / 2};
                points[at + half] =
                    (struct complex){(a.real - b.real) / 2, (a.imaginary - b.imaginary) / 2};
            }
        }
    }
}

static uint32_t strongest_bin(const struct complex *points)
{
    DCM_SCOPE("detect");
    uint32_t best = 0;
    int32_t best_power = 0;
    for (uint32_t bin = 1; bin < POINTS / 2; bin++) {
        int32_t power =
            points[bin].real * points[bin].real + points[bin].imaginary * points[bin].imaginary;
        best = power > best_power ? bin : best;
        best_power = power > best_power ? power : best_power;
    }
    return best;
}

static void run_frame(struct chain *chain, int frame)
{
    DCM_SCOPE("frame");
    capture(chain, frame);
    filter(chain, (frame & 3) == 2 ? MANY_TAPS : FEW_TAPS);
    {
        DCM_SCOPE("FFT");
        reorder(chain->points);
        butterflies(chain->points);
    }
    uint32_t bin = strongest_bin(chain->points);
    DCM_INSTANT("peak", bin);
}

void run_workload(int frames, void (*hand_over)(int frame))
{
    static struct chain chain;
    for (int frame = 0; frame < frames; frame++) {
        run_frame(&chain, frame);
        if (hand_over)
            hand_over(frame);
    }
}
