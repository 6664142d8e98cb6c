// The example pll with its default parameters, as the one loop that a C programmer would write:
// `c_pll INPUT OUTPUT`. Each step is rounded as the graph rounds it, so the files are the same.
#include "tests/bench/peers/peer.h"

#include <cmath>

namespace {

constexpr double sample_rate = 48'000, bandwidth = 100, damping = 0.707, turn = 2 * M_PI;
constexpr double natural = turn * bandwidth / sample_rate;
constexpr double integral = natural * natural, proportional = 2 * turn * damping * bandwidth / sample_rate;

bool lock_phase(std::FILE *input, std::FILE *output)
{
    constexpr size_t block = 16'384;
    static float in[block][2], out[block];
    float frequency = 0, phase = 0, re = 1, im = 0;
    for (size_t count = 0; (count = std::fread(in, sizeof *in, block, input)) > 0;) {
        for (size_t i = 0; i < count; ++i) {
            const double a = in[i][0], b = in[i][1];
            const auto x = static_cast<float>(a * re - b * im), y = static_cast<float>(a * im + b * re);
            const float error = fabsf(x) + fabsf(y) > 0 ? atan2f(y, x) : 0;
            frequency = static_cast<float>(frequency + integral * error);
            const auto step = static_cast<float>(frequency + proportional * error);
            phase = static_cast<float>(phase - turn * std::rint(phase / turn) + step);
            re = cosf(phase);
            im = -sinf(phase);
            out[i] = frequency * static_cast<float>(sample_rate / turn);
        }
        if (std::fwrite(out, sizeof *out, count, output) != count)
            return false;
    }
    return true;
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    bool is_written = false;
    timed([&] {
        std::FILE *input = std::fopen(argv[1], "rb"), *output = std::fopen(argv[2], "wb");
        is_written = input && output && lock_phase(input, output) && std::fclose(output) == 0;
    });
    return is_written ? 0 : 1;
}
