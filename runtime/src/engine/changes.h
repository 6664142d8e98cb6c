// Changes the live parameters of a run's kernels, records where each change took effect, and replays such a
// record. Only the supervisor calls it.
#pragma once

#include "base/assignments.h"
#include "base/output_file.h"
#include "engine/change_checker.h"

#include <deque>
#include <functional>

namespace danbi::runtime {

class Run;

// The first process of a shared run reaches the kernels of the others through this.
class RemoteKernels {
public:
    // Both wait for the other processes. The first returns why one of their kernels refuses its change.
    virtual std::optional<std::string> check(const std::vector<Change> &changes) = 0;
    virtual void stage(const std::vector<Change> &changes) = 0;

protected:
    ~RemoteKernels() = default;
};

class Changes {
public:
    explicit Changes(Run &run) : run_(run) {}

    // Stages the changes of all these kernels, or throws Error and stages none.
    void make(const std::vector<Change> &changes);

    // These are the two halves of make() for the kernels of this process.
    std::optional<std::string> check_here(const std::vector<Change> &changes);
    void stage_here(const std::vector<Change> &changes);

    // These come before the run starts, and throw Error. An empty path names no file. Every process of a
    // shared run replays the same text, and only the first has the files.
    void use_files(const std::string &record_path, const std::string &replay_path);
    std::string read_replay(const std::string &path);
    void replay(const std::string &path, std::string_view text);
    void record_to(const std::string &path);

    // The engine calls the first after each sleep, and the second before a late wave is initialised.
    void poll();
    void note_settled(const std::vector<std::size_t> &wave);

    // Completes the record. Throws Error if that was not written.
    void close();

    // This is the text of the record, whether or not it has a file. It is empty if nothing has changed, and a
    // very long one is cut.
    std::string recorded();

    const Kernel *kernel_in_check() const { return checker_.overdue(); }

    // `vet` throws Error if a settled kernel cannot take these values, which are all that a replay has given
    // it so far.
    std::function<void(std::size_t kernel, const std::vector<param_value::Assignment> &)> vet;
    std::function<void(const std::vector<std::size_t> &wave)> when_settled;
    std::function<void(const AppliedChange &)> when_applied;
    RemoteKernels *remote = nullptr;

private:
    void vet_scheduled(const Kernel &kernel);

    Run &run_;
    ChangeChecker checker_;
    std::vector<std::deque<ScheduledChange>>
        unvetted_; // A kernel that settles late may be using its own copy.
    std::string record_path_, recorded_;
    std::optional<OutputFile> record_;
    std::uint64_t left_out_ = 0;
};

} // namespace danbi::runtime
