// The first step of a check: finds the subgraph or the library kernel behind every `use`, at any depth.
#pragma once

#include "graphs/analysis/check.h"

#include <deque>
#include <unordered_set>

namespace danbi::graphs {

struct ReadResult;
struct Source;

// Of a graph's kernel or a pack's.
std::size_t pins_of(const auto &kernel)
{
    return kernel.inputs.size() + kernel.outputs.size() + kernel.params.size() + kernel.buffers.size();
}

// Either a subgraph, or a pack and its kernel, or a fault.
struct Use {
    const Source *subgraph = nullptr;
    std::shared_ptr<const Pack> pack;
    const PackKernel *kernel = nullptr;
    std::string file; // the subgraph or the C file, absolute
    std::string fault;
    std::string meant;           // a `use` that would work
    std::vector<Problem> causes; // in the other file
};

// One graph file, however many kernels use it.
struct Source {
    const Graph *graph = nullptr;
    std::string shown_path;                // for messages
    std::filesystem::path folder;          // absolute
    std::filesystem::path relative_folder; // from the checked graph's; empty if it is the same
    std::unordered_map<std::string, Use> uses;
    std::vector<const Use *> used; // each once, in the file's order

    // With its subgraphs unfolded.
    std::size_t kernels = 0;
    std::size_t subgraphs = 0; // once for each use
    std::size_t pins = 0;
    std::size_t grouped_ports = 0; // at least so many more pins will come to light in groups of ports
    std::size_t bytes = 0;         // none for the checked graph itself
    std::size_t height = 0;

    bool is_open = true; // its uses are still being followed
};

class Sources {
public:
    // A limit that the files pass together. No file is read after that.
    struct Excess {
        std::string message;
        const Kernel *kernel = nullptr; // of the checked graph
    };

    Sources(const Graph &graph, CheckContext &context);

    const Source &top() const { return sources_.front(); }
    const std::vector<std::filesystem::path> &files() const { return files_; }
    const std::optional<Excess> &excess() const { return excess_; }

private:
    void follow_uses(Source &source, std::size_t depth);
    Use find_subgraph(const Source &user, const std::string &use, std::size_t depth);
    Use find_library_kernel(const Source &user, const std::string &use);
    std::string missing_pack_fault(const Source &user, const std::string &name);

    CheckContext &context_;
    std::deque<Source> sources_;
    std::unordered_map<std::string, Source *> by_path_;
    std::vector<std::shared_ptr<const ReadResult>> graphs_;
    std::vector<std::filesystem::path> files_;
    std::unordered_set<const Pack *> packs_; // whose manifests are among the files
    std::optional<Excess> excess_;
    std::size_t values_;             // of the checked graph and the subgraphs read so far
    std::size_t searches_left_ = 20; // for packs with a similar name
};

// The `use` that reads a buffer's file, such as "io.read_csv", or empty for a file of raw items. The name of
// the file decides, since a check opens no data.
std::string reader_of_buffer_file(const std::string &file);

} // namespace danbi::graphs
