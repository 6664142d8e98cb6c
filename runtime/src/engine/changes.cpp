#include "engine/changes.h"

#include "engine/change_file.h"
#include "execution/kernel.h"
#include "execution/kernel_changes.h"

namespace danbi::runtime {

void Changes::make(const std::vector<Change> &changes)
{
    std::optional<std::string> refusal = check_here(changes);
    if (!refusal && remote)
        refusal = remote->check(changes);
    if (refusal)
        throw Error(exit_invalid, *refusal);
    stage_here(changes);
    if (remote)
        remote->stage(changes);
}

std::optional<std::string> Changes::check_here(const std::vector<Change> &changes)
{
    for (const Change &change : changes)
        if (Kernel &kernel = *run_.kernels[change.kernel]; kernel.changes && !change.values.empty())
            if (std::optional<std::string> refusal = checker_.check(kernel, change.values))
                return refusal;
    return std::nullopt;
}

void Changes::stage_here(const std::vector<Change> &changes)
{
    for (const Change &change : changes)
        if (Kernel &kernel = *run_.kernels[change.kernel]; kernel.changes && !change.values.empty())
            kernel.changes->stage(change.values);
}

void Changes::use_files(const std::string &record_path, const std::string &replay_path)
{
    replay(replay_path, read_replay(replay_path));
    record_to(record_path);
}

std::string Changes::read_replay(const std::string &path)
{
    if (path.empty())
        return "";
    if (path == "-")
        throw Error(exit_invalid,
                    "--replay-changes takes a file's name, since standard input belongs to the graph");
    run_.files.guard.add({FileUse::Kind::source, path, "the file of --replay-changes"});
    return read_change_file(path);
}

void Changes::replay(const std::string &path, std::string_view text)
{
    if (text.empty())
        return;
    unvetted_ = parse_changes(run_, path, text);
    for (const auto &kernel : run_.kernels) {
        if (!kernel->changes)
            continue;
        kernel->changes->schedule(unvetted_[kernel->index]);
        vet_scheduled(*kernel);
    }
}

void Changes::vet_scheduled(const Kernel &kernel)
{
    if (!vet || unvetted_.empty() || kernel.description.settlement.state != Settlement::State::settled)
        return;
    LiveValues values;
    for (const ScheduledChange &change : std::exchange(unvetted_[kernel.index], {})) {
        overlay(values, change.values);
        std::vector<param_value::Assignment> assignments;
        for (const LiveValue &value : values)
            assignments.push_back(assignment_of(kernel.function, value));
        try {
            vet(kernel.index, assignments);
        } catch (const Error &error) {
            throw Error(exit_invalid, change.origin, ": ", error.what());
        }
    }
}

void Changes::record_to(const std::string &path)
{
    if (path.empty())
        return;
    if (path == "-")
        throw Error(exit_invalid,
                    "--record-changes takes a file's name, since standard output belongs to the graph");
    run_.files.guard.add({FileUse::Kind::report, path, "--record-changes"});
    record_path_ = path;
    record_.emplace(path, "the changes", run_.files.guard).write(change_file_heading);
}

void Changes::note_settled(const std::vector<std::size_t> &wave)
{
    try {
        for (const std::size_t kernel : wave)
            vet_scheduled(*run_.kernels[kernel]);
    } catch (const Error &error) {
        run_.end_with(error.status, {Event::Kind::failure, "", error.what()});
    }
    if (when_settled)
        when_settled(wave);
}

// Each line goes to the file at once, so that even a run that is killed leaves its record.
void Changes::poll()
{
    constexpr std::size_t most_kept = 4 << 20;
    const std::vector<AppliedChange> applied = run_.changes_to_record.take();
    for (const AppliedChange &change : applied) {
        const std::string line = change_line(run_, change);
        if (record_)
            record_->write(line);
        if (left_out_ == 0 && recorded_.size() + line.size() <= most_kept)
            recorded_ += line;
        else
            ++left_out_;
        if (when_applied)
            when_applied(change);
    }
    if (record_ && !applied.empty())
        record_->flush();
}

// A run that never fired keeps the old record, as it keeps the old outputs that belong to it.
void Changes::close()
{
    poll();
    if (record_ && run_.has_fired() && !run_.files.is_read(record_path_))
        record_->close();
    record_.reset();
}

std::string Changes::recorded()
{
    poll();
    if (recorded_.empty() && left_out_ == 0)
        return "";
    return concat(change_file_heading, recorded_,
                  left_out_ > 0 ? concat("# This leaves out the last ", counted(left_out_, "change"), ".\n")
                                : "");
}

} // namespace danbi::runtime
