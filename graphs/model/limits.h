// The sizes past which a graph is refused. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace danbi::graphs::limits {

inline constexpr std::size_t file_bytes = std::size_t{64} << 20;
inline constexpr std::size_t file_values = 3'200'000; // a million complex items fit
inline constexpr std::size_t values_in_a_key = 3;     // or a table, by the memory that it takes
inline constexpr std::size_t file_tables = 400'000;
inline constexpr std::size_t table_keys = 200'000;
inline constexpr std::size_t string_bytes = std::size_t{4} << 20;
inline constexpr std::size_t unfolded_bytes = std::size_t{256} << 20; // of subgraphs, once for each use
inline constexpr std::size_t value_depth = 32;
inline constexpr std::size_t name_length = 128;
inline constexpr std::size_t kernels = 100'000; // with every subgraph unfolded
inline constexpr std::size_t pins = 1'000'000;  // queues, ports, parameters and terms, unfolded too
inline constexpr std::size_t manifest_terms_in_a_pin = 8;
inline constexpr std::size_t records = 1000;
inline constexpr std::size_t ports = 1024; // of one kernel, with its parameters and buffers
inline constexpr std::size_t subgraph_uses = 200'000;
inline constexpr std::size_t subgraph_depth = 32;
inline constexpr std::size_t expression_depth = 64;
inline constexpr std::size_t expression_terms = 1000;
inline constexpr std::size_t item_bytes = std::size_t{64} << 20;
inline constexpr std::size_t stack_bytes = std::size_t{4} << 30;
inline constexpr std::size_t ranks = 4096;
inline constexpr std::size_t problems = 10'000; // that one check lists
inline constexpr double coordinate = 1e8;       // on the canvas

} // namespace danbi::graphs::limits
