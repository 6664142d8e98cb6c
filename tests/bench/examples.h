// The example graphs as command lines, and real data for them.
#pragma once

#include "graphs/analysis/plan.h"
#include "tests/bench/commands.h"

namespace danbi::bench {

std::filesystem::path example_file(const std::string &name);

graphs::Plan plan_of(const std::filesystem::path &graph);

Words example(const std::string &name, int workers, const std::filesystem::path &input,
              const std::filesystem::path &output);

// Half text and half programs, as far as this machine has them.
std::string real_files(std::size_t size);

// Throws unless a file is right. One that equals the last right one is not looked at further.
using FileCheck = std::function<void(const std::filesystem::path &)>;
FileCheck restores_to(const std::string &bytes);

} // namespace danbi::bench
