#include "app/services/advice/queueing.h"

#include "app/services/advice/workload.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace danbi::advice {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

// The chance of each state of a chain that leaves state n upwards and state n + 1 downwards in the ratio
// `ratio(n)`. In logarithms, since the terms overflow at a few hundred states.
template <typename Ratio>
std::vector<double> chances_of_states(int last, Ratio ratio)
{
    std::vector<double> chances{0};
    for (int n = 0; n < last; ++n)
        chances.push_back(chances.back() + std::log(ratio(n)));
    const double largest = std::ranges::max(chances);
    double sum = 0;
    for (double &chance : chances)
        sum += chance = std::exp(chance - largest);
    for (double &chance : chances)
        chance /= sum;
    return chances;
}

std::vector<double> finite_source_chances(double service, double arrival, double servers, int population)
{
    return chances_of_states(population, [&](int n) {
        return (population - n) * service / arrival / std::min<double>(n + 1, servers);
    });
}

// The mean number of busy servers of the M/M/c/c system. A fraction of a server counts in proportion.
double carried_load(double offered, double servers)
{
    double blocked = 1, carried = 0;
    for (int whole = 0; whole < servers; ++whole) {
        blocked = offered * blocked / (whole + 1 + offered * blocked);
        carried += std::min(servers - whole, 1.0) * (offered * (1 - blocked) - carried);
    }
    return carried;
}

double servers_of(const Station &station, double threads)
{
    return station.parallel ? threads : 1;
}

} // namespace

std::vector<Station> stations_of(const Workload &workload)
{
    std::vector<Station> stations;
    stations.reserve(workload.stages.size());
    for (const Stage &stage : workload.stages)
        stations.push_back({stage.seconds, stage.spreads()});
    return stations;
}

double finite_source_throughput(double service, double arrival, double servers, int population)
{
    if (service <= 0)
        return population / arrival;
    double throughput = 0;
    int present = 0;
    for (const double chance : finite_source_chances(service, arrival, servers, population))
        throughput += (population - present++) * chance / arrival;
    return throughput;
}

double closed_throughput(Pipeline pipeline, double threads, int capacity)
{
    const double arrival = std::ranges::max(pipeline, {}, &Station::service).service;
    double throughput = unbounded;
    for (const Station &station : pipeline)
        throughput = std::min(throughput, finite_source_throughput(station.service, arrival,
                                                                   servers_of(station, threads), capacity));
    return throughput;
}

// Times are for an item at the pipeline's start, so the shares of (5) are in them already.
double open_throughput(Pipeline pipeline, double threads)
{
    double arriving = unbounded;
    for (const Station &station : pipeline)
        if (station.service > 0)
            arriving = std::min(arriving, servers_of(station, threads) / station.service);
    return arriving;
}

double stealing_throughput(Pipeline pipeline, int workers, int tokens)
{
    double service = 0;
    for (const Station &station : pipeline)
        service += station.service;
    const double busy = 1 - finite_source_chances(service, service, 1, tokens).front();
    const double alone = finite_source_throughput(service, service, 1, tokens);
    const double helpers = carried_load(busy * alone * service, (workers - 1) * (1 - busy));
    const double helped = finite_source_throughput(service, service, 1 + helpers, tokens);
    // Every worker counts the same idle time of the others as its own help, so (9) has to bound the sum.
    return std::min({workers * helped, workers / service, serial_limit(pipeline)});
}

double serial_limit(Pipeline pipeline)
{
    return open_throughput(pipeline, unbounded);
}

int smallest_population(double service, double arrival, double servers, double share)
{
    constexpr int most = 1 << 14;
    int enough = 1;
    const auto suffices = [&](int population) {
        return finite_source_throughput(service, arrival, servers, population) >= share * servers / service;
    };
    while (enough < most && !suffices(enough))
        enough *= 2;
    for (int too_few = enough / 2; enough - too_few > 1;) {
        const int middle = (too_few + enough) / 2;
        (suffices(middle) ? enough : too_few) = middle;
    }
    return enough;
}

} // namespace danbi::advice
