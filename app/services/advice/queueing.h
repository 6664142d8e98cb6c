// The pipeline models of Navarro, Asenjo, Tabik and Cascaval (2009). The numbers are those of their
// equations. Times are for one item, and throughputs in items per that unit of time.
#pragma once

#include <span>
#include <vector>

namespace danbi::advice {

struct Station {
    double service = 0;
    bool parallel = false;
};

using Pipeline = std::span<const Station>;

constexpr int tokens_of_a_worker = 5; // what the paper found to be enough

struct Workload;

// The whole run is taken for one item, so that a throughput is one over its time.
std::vector<Station> stations_of(const Workload &workload);

// (4) The M/M/c/N/N system: each of `population` items calls again `arrival` after it has been served.
double finite_source_throughput(double service, double arrival, double servers, int population);

// (2, 4) Each parallel stage has `threads` of its own and the others one, with queues of `capacity` items.
double closed_throughput(Pipeline pipeline, double threads, int capacity);

// (1, 2, 5, 6, 9) The same with queues that never fill.
double open_throughput(Pipeline pipeline, double threads);

// (2, 7, 8) Each worker carries items through all stages, has `tokens` of them, and steals when it has none.
double stealing_throughput(Pipeline pipeline, int workers, int tokens);

// (10) What the slowest serial stage allows. Infinite if there is none.
double serial_limit(Pipeline pipeline);

// (11) The fewest items with which a stage reaches `share` of its upper bound (9).
int smallest_population(double service, double arrival, double servers, double share);

} // namespace danbi::advice
