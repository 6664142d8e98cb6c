// The graph knob.danbi in GNU Radio: `gnu_radio_knob ITEMS`. Each line of standard input is a new gain. ITEMS
// limits each call and, as far as whole pages allow, each buffer. With 0, GNU Radio's defaults stay.
#include <gnuradio/blocks/file_descriptor_sink.h>
#include <gnuradio/blocks/multiply_const.h>
#include <gnuradio/blocks/throttle.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/top_block.h>

#include <fcntl.h>
#include <unistd.h>

#include <iostream>

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    const int output = dup(STDOUT_FILENO); // GNU Radio logs there
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    const int items = std::stoi(argv[1]);
    const auto knob = gr::blocks::multiply_const_ff::make(1);
    const std::vector<gr::block_sptr> chain{gr::blocks::vector_source_f::make({1}, true),
                                            knob,
                                            gr::blocks::multiply_const_ff::make(2),
                                            gr::blocks::multiply_const_ff::make(0.5),
                                            gr::blocks::throttle::make(sizeof(float), 48'000),
                                            gr::blocks::file_descriptor_sink::make(sizeof(float), output)};
    const gr::top_block_sptr graph = gr::make_top_block("knob");
    for (size_t i = 0; i + 1 < chain.size(); ++i) {
        if (items > 0)
            chain[i]->set_max_output_buffer(items);
        graph->connect(chain[i], 0, chain[i + 1], 0);
    }
    items > 0 ? graph->start(items) : graph->start();
    for (float gain = 0; std::cin >> gain;)
        knob->set_k(gain);
    graph->stop();
    graph->wait();
}
