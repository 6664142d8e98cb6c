// The pipeline of a source, three parallel stages and an ordered sink, as jobs whose digests are checked.
#pragma once

#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"

namespace danbi::bench {

// `form` is "block" or "dynamic".
Words trivial_pipeline(const std::string &form, int workers, std::uint64_t items);

// Throws unless `output` is what the trivial pipeline prints.
void check_trivial_digest(const std::string &output, std::uint64_t items);

Job trivial_job(const std::string &form, int workers);

} // namespace danbi::bench
