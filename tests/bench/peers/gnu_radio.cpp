// GNU Radio's own blocks between our source and sinks: `gnu_radio ITEMS BLOCK BUFFER`. BLOCK is `multiply`,
// which prints the checksum, or `fir` or `fft`, which write the tail. BUFFER is in items, or 0 for GNU
// Radio's default.
#include "tests/bench/graphs/signal/floats.h"
#include "tests/bench/peers/peer.h"

#include <gnuradio/blocks/multiply_const.h>
#include <gnuradio/filter/fft_filter_fff.h>
#include <gnuradio/filter/fir_filter_blk.h>
#include <gnuradio/sync_block.h>
#include <gnuradio/top_block.h>

#include <fcntl.h>
#include <unistd.h>

namespace {

gr::io_signature::sptr floats(int ports)
{
    return gr::io_signature::make(ports, ports, sizeof(float));
}

class Source : public gr::sync_block {
public:
    explicit Source(uint64_t items) : sync_block("source", floats(0), floats(1)), items_(items)
    {
        make_period(samples_);
    }

    int work(int room, gr_vector_const_void_star &, gr_vector_void_star &outputs) override
    {
        const uint64_t first = nitems_written(0), count = std::min<uint64_t>(room, items_ - first);
        repeat_period(samples_, first, static_cast<float *>(outputs[0]), count);
        return count > 0 ? static_cast<int>(count) : WORK_DONE;
    }

private:
    uint64_t items_;
    alignas(64) float samples_[period];
};

class Sink : public gr::sync_block {
public:
    explicit Sink(bool sums) : sync_block("sink", floats(1), floats(0)), sums_(sums) {}

    int work(int count, gr_vector_const_void_star &inputs, gr_vector_void_star &) override
    {
        const auto *items = static_cast<const float *>(inputs[0]);
        if (sums_)
            sum_ += checksum_of(nitems_read(0), items, count);
        else
            keep_tail(&tail_, items, count);
        return count;
    }

    void print() const
    {
        if (sums_)
            std::printf("%u\n", sum_);
        else
            std::fwrite(&tail_, sizeof tail_, 1, stdout);
    }

private:
    bool sums_;
    uint32_t sum_ = 0;
    stream_tail tail_{};
};

gr::block_sptr stage_of(const std::string &kind, int stage)
{
    if (kind == "multiply")
        return gr::blocks::multiply_const_ff::make(factor_of(stage));
    std::vector<float> taps(tap_count);
    for (int i = 0; i < tap_count; ++i)
        taps[i] = tap_at(i);
    if (kind == "fft")
        return gr::filter::fft_filter_fff::make(1, taps);
    return gr::filter::fir_filter_fff::make(1, taps);
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const int output = dup(STDOUT_FILENO); // GNU Radio logs there
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    const std::string kind = argv[2];
    const long buffer = std::stol(argv[3]);
    const auto sink = gnuradio::make_block_sptr<Sink>(kind == "multiply");
    std::vector<gr::block_sptr> chain{gnuradio::make_block_sptr<Source>(std::stoull(argv[1]))};
    for (int stage = 0; stage < (kind == "multiply" ? multiplies : filters); ++stage)
        chain.push_back(stage_of(kind, stage));
    chain.push_back(sink);

    const gr::top_block_sptr graph = gr::make_top_block("peer");
    for (size_t i = 0; i + 1 < chain.size(); ++i) {
        if (buffer > 0)
            chain[i]->set_min_output_buffer(buffer);
        graph->connect(chain[i], 0, chain[i + 1], 0);
    }
    timed([&] { graph->run(); });
    std::fflush(stdout);
    dup2(output, STDOUT_FILENO);
    sink->print();
}
