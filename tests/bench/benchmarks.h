// Every benchmark prints its figures, returns whether it met its goals, and throws on a wrong result.
// To add one, declare it here and give it a name in main.cpp.
#pragma once

namespace danbi::bench {

// pipeline.cpp
bool block_pipeline();
bool dynamic_pipeline();

// examples.cpp
bool gzip_beside_pigz();
bool mergesort_beside_tbb();

// response.cpp
bool start_of_a_built_graph();
bool edit_to_first_output();
bool cpu_of_an_idle_graph();

} // namespace danbi::bench
