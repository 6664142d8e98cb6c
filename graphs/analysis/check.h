// The one validator, for the editor, the command line and the export.
#pragma once

#include "graphs/analysis/plan.h"
#include "graphs/file/pack_library.h"

#include <map>
#include <unordered_map>

namespace danbi::graphs {

struct CheckCache;

// Where a graph lives, and what earlier checks loaded for it. Keep one per open graph, on one thread.
// Subgraphs and packs are read again when their files change.
class CheckContext {
public:
    CheckContext(std::filesystem::path graph_path, const std::filesystem::path &built_in_packs);

    std::filesystem::path path;         // the graph's file, which need not exist
    std::vector<std::string> overrides; // "NAME=VALUE" as given to --param; a bad one is an error
    PackLibrary packs;
    // What a run has found on outputs such as "band/read.out". It stands in for the headers that a check
    // never reads.
    std::unordered_map<std::string, danbi::streams::Stream> found;
    // Edited subgraphs, by canonical path. They stand in for their files.
    std::map<std::filesystem::path, const Graph *> unsaved;

    std::filesystem::path folder() const; // absolute
    CheckCache &cache() { return *cache_; }

private:
    std::shared_ptr<CheckCache> cache_;
};

// A library kernel's parameter that is unset, and so follows a stream.
struct Inherited {
    std::string param;
    Value value;        // none if only the run can tell
    std::string origin; // the flat name of the kernel whose output states it; empty for the default
};

struct CheckResult {
    std::vector<Problem> problems;                       // in the order of the file
    std::unordered_map<ElementId, Interface> interfaces; // of every kernel, whatever the problems
    std::vector<Record> records;                         // the graph's, its subgraphs' and its packs'
    std::vector<std::filesystem::path> files;            // the subgraphs and manifests that it depends on
    std::optional<Plan> plan;                            // unless there is an error

    // What the streams are known to carry, whatever the problems. One that is unknown has no entry.
    // streams::stream_text words them. The first map is by the checked graph's queues and own ports, and the
    // second by PlanQueue::to as text, so it reaches into subgraphs.
    std::unordered_map<ElementId, danbi::streams::Stream> streams;
    std::unordered_map<std::string, danbi::streams::Stream> flat_streams;
    std::unordered_map<std::string, std::vector<Inherited>> inherited; // by PlanKernel::name

    // Those of the plan. If there is none, they are as far as the valid parts of the graph tell.
    const std::vector<Tunable> &tunables() const { return plan ? plan->tunables : tunables_without_plan; }
    std::vector<Tunable> tunables_without_plan;
};

// Reads only subgraphs and manifests, and runs nothing. Takes time linear in the unfolded graph.
CheckResult check(const Graph &graph, CheckContext &context);

} // namespace danbi::graphs
