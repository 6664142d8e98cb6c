// What a run was started from, to tell whether a restart would make any difference. Two graphs count as the
// same if they generate the same C, so no list of the keys that matter has to be kept here.
#pragma once

#include "app/studio/session/run_options.h"
#include "graphs/analysis/plan.h"
#include "graphs/file/file_stamp.h"

#include <map>
#include <mutex>

namespace danbi::studio {

class StartedProgram {
public:
    StartedProgram(graphs::Plan plan, const RunOptions &options);

    // Each of these leaves the values of parameters aside. Any thread may call them.
    bool has_structure_of(const graphs::Plan &plan) const;
    bool has_options(const RunOptions &options) const;

    // Names the parameters that the plan gives other values.
    std::vector<std::string> other_values(const graphs::Plan &plan) const;

    // Gives the kernels' files, their headers and their manifests, with the stamps that they had.
    using Stamps = std::map<std::filesystem::path, std::optional<graphs::FileStamp>>;
    const Stamps &sources() const { return sources_; }

private:
    graphs::Plan plan_;
    QStringList flags_;
    Stamps sources_;
    mutable std::once_flag has_structure_;
    mutable std::vector<std::string> structure_;
};

// Gives the value as its type has it, so that 1 equals 1.0 where that is a real number.
graphs::Value typed_value(const graphs::Value &value, const std::string &type);

} // namespace danbi::studio
