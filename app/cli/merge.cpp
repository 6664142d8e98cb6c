// danbi merge: Git's merge driver for graph files.
#include "graphs/file/merge.h"
#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/services/launch/children.h"
#include "graphs/file/disk.h"

namespace danbi::cli {
namespace {

std::string version_in(const std::string &file)
{
    std::string cause;
    const auto bytes = graphs::read_file(file, cause);
    if (!bytes)
        throw Refusal("cannot read " + file + ": " + cause);
    return *bytes;
}

} // namespace

int merge(const std::string &base, const std::string &ours, const std::string &theirs)
{
    const graphs::Merged merged =
        graphs::merge_graph_files(version_in(base), version_in(ours), version_in(theirs));
    if (merged.conflicts.empty()) {
        if (const auto fault = graphs::save_file(ours, merged.text))
            throw Refusal(*fault);
        return success;
    }
    for (const std::string &conflict : merged.conflicts)
        say("The branches disagree on " + conflict);
    // Both versions must be in the file, between the marks that the user knows.
    launch::run_tool(
        {"git", "merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--", ours, base, theirs});
    return difference;
}

} // namespace danbi::cli
