// Runs one graph several times on the same input, for `danbi verify` and `danbi compare`. Runs that are
// repeated, and perhaps cut, must not replace the files that a whole run has written, so they write to a
// temporary folder.
#pragma once

#include "app/services/launch/build.h"
#include "app/services/verify/input_replay.h"
#include "app/services/verify/recording.h"
#include "graphs/file/private_folder.h"

namespace danbi::verify {

struct TrialOptions {
    std::vector<std::string> params; // the values of --param
    launch::CommandLine flags;       // further ones for the program
    launch::BuildOptions build;
    std::function<void(const std::string &)> on_progress;
};

// Takes over standard input. Throws Interrupted on a signal to stop, and std::runtime_error if the program
// cannot be built or started. Either way it leaves no file behind.
class Trials {
    // The folder is named before the build and made after it, which may be interrupted at any point.
    const std::filesystem::path place_ = graphs::TemporaryFolder::free_name("danbi-runs-");

public:
    Trials(graphs::Plan &plan, const TrialOptions &options);

    // The recording replaces the last one of this `name`.
    Recording run(const char *name, int workers, const Limits &limits, const launch::CommandLine &flags = {});

    const std::vector<std::string> notes; // on files that every run has used

private:
    launch::CommandLine command_;
    const runtime::Descriptor interrupts_; // They wait here, so that the folder is removed whatever comes.
    const graphs::TemporaryFolder folder_{place_};
    InputReplay input_{place_ / "input"};
};

} // namespace danbi::verify
