// The queueing models, against closed forms and against the times that Navarro et al. measured for ferret.
#include "app/services/advice/queueing.h"

#include <gtest/gtest.h>

#include <vector>

namespace danbi::advice {
namespace {

// From their tables: the whole on one core, the input stage where it caps the speed, and the longest stage
// where each has one thread. What is left is spread over the other three.
constexpr double whole = 437.65, input = 33.14, longest = 370.68, other = (whole - input - longest) / 3;
const std::vector<Station> six_stages{{input},       {other, true},   {other, true},
                                      {other, true}, {longest, true}, {0}};
const std::vector<Station> three_stages{{input}, {whole - input, true}, {0}};

void expect_time(double throughput, double measured)
{
    EXPECT_NEAR(1 / throughput, measured, 0.12 * measured);
}

TEST(Ferret, TheClosedModelGivesTable1WithACoreForEachThread)
{
    for (const auto &[threads, seconds] : {std::pair(2, 186.69), {4, 94.87}, {8, 47.95}})
        expect_time(closed_throughput(six_stages, threads, 20), seconds);
}

TEST(Ferret, TheStealingModelGivesTable2)
{
    for (const auto &[cores, seconds] : {std::pair(2, 221.13), {4, 112.59}, {8, 58.5}, {16, 35.87}})
        expect_time(stealing_throughput(six_stages, cores, 5), seconds);
    for (const auto &[cores, seconds] :
         {std::pair(1, 442.88), {2, 223.5}, {4, 113.58}, {8, 59.56}, {16, 36.98}})
        expect_time(stealing_throughput(three_stages, cores, 5), seconds);
}

// From 8 cores on, the system's switching between threads costs more than 12%, and no model has a term for
// it.
TEST(Ferret, TheStealingModelGivesTable1WithSharedCoresUpToFour)
{
    for (const auto &[cores, seconds] : {std::pair(1, 438.45), {2, 220.87}, {4, 111.88}})
        expect_time(stealing_throughput(six_stages, cores, 5), seconds);
}

TEST(Queueing, TwoItemsAtOneServerAreAsInTheTextbook)
{
    // The states have the chances 1/5, 2/5 and 2/5.
    EXPECT_NEAR(finite_source_throughput(1, 1, 1, 2), 0.8, 1e-12);
    EXPECT_EQ(smallest_population(1, 1, 1, 0.79), 2);
    EXPECT_EQ(smallest_population(1, 1, 1, 0.81), 3);
}

TEST(Queueing, TheOpenModelIsAsFastAsItsSlowestStage)
{
    EXPECT_DOUBLE_EQ(1 / open_throughput(six_stages, 4), longest / 4);
    EXPECT_DOUBLE_EQ(1 / open_throughput(six_stages, 64), input);
    EXPECT_DOUBLE_EQ(1 / serial_limit(three_stages), input);
}

} // namespace
} // namespace danbi::advice
