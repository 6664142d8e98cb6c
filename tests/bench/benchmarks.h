// Every benchmark prints its figures, states its goals, and throws on a wrong result.
// To add one, declare it here and give it a name in main.cpp.
#pragma once

namespace danbi::bench {

// pipeline.cpp
void block_pipeline();
void dynamic_pipeline();
void pipeline_with_work();
void skewed_pipeline();
void sleeping_pipeline();
void pipeline_on_a_shared_core();

// scaling.cpp
void ten_times_the_kernels();
void ten_times_the_input();

// sweeps.cpp
void sweep_for_cliffs(const char *name);

// large_graphs.cpp
void ten_times_the_graph();

// floats.cpp
void five_multiplies();
void three_filters();

// cycles.cpp
void one_pole_filter();
void phase_locked_loop();
void dynamic_cycle();

// dsp.cpp
void long_filters();
void transforms();
void resampling();

// sound.cpp
void reverb_beside_scipy();
void spectrogram_beside_scipy();

// arrays.cpp
void start_from_python();
void array_through_a_graph();
void receiver_beside_scipy();

// links.cpp
void qpsk_beside_gnu_radio();
void adsb_beside_numpy();

// devices.cpp
void fm_to_the_speakers();
void udp_over_loopback();

// examples.cpp
void gzip_beside_pigz();
void mergesort_beside_tbb();

// video.cpp
void edges_beside_ffmpeg();
void mpeg_under_schedulers();

// log_report.cpp
void log_report_beside_mawk();

// paper.cpp
void program_of_the_paper(const char *name);

// prediction.cpp
void predicted_examples();
void predicted_sleepers();
void programs_on_forty_cores();
void programs_on_this_machine();

// ranks.cpp
void stream_across_ranks();
void filterbank_on_two_ranks();
void naps_on_four_ranks();

// live_params.cpp
void cost_of_live_parameters();

// observing.cpp
void cost_of_a_trace();
void cost_of_the_overlay();

// python_kernel.cpp
void python_kernel_beside_gnu_radio();

// knob.cpp
void delay_of_a_change();

// response.cpp
void latency_of_one_item();
void start_of_a_built_graph();
void edit_to_first_output();
void cpu_of_an_idle_graph();

} // namespace danbi::bench
