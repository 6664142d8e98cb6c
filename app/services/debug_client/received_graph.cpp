#include "app/services/debug_client/received_graph.h"

#include "app/services/debug_client/parsing.h"
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace danbi::debug_client {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_prefix = "danbi-attached-";
constexpr std::size_t most_files = 10'000;

bool stays_inside(const std::string &name)
{
    const fs::path path(name);
    return path.is_relative() && name.find('\0') == std::string::npos &&
           std::count(path.begin(), path.end(), "..") == 0;
}

// Never replaces a file.
bool write_new(const fs::path &path, const std::string &text)
{
    std::error_code fault;
    fs::create_directories(path.parent_path(), fault);
    return !fs::exists(path, fault) && (std::ofstream(path, std::ios::binary) << text).flush().good();
}

// A buffer's file is not sent, and a graph is not valid without it. So each gets an empty one.
bool write_with_stand_ins(const fs::path &path, const std::string &text)
{
    graphs::ReadResult read =
        path.extension() == ".danbi" ? graphs::read_unmigrated_graph(text) : graphs::ReadResult{};
    if (!read.graph)
        return write_new(path, text);
    bool is_changed = false;
    for (graphs::Buffer &buffer : read.graph->buffers) {
        if (!stays_inside(buffer.file)) {
            buffer.file = "elsewhere.raw";
            is_changed = true;
        }
        if (!buffer.file.empty())
            write_new(path.parent_path() / buffer.file, {});
    }
    return write_new(path, is_changed ? graphs::write_graph(*read.graph) : text);
}

} // namespace

ReceivedGraph::ReceivedGraph(const launch::GraphFiles &graph)
    : folder_(graphs::TemporaryFolder::free_name(folder_prefix))
{
    if (graph.files.empty() || graph.files.size() > most_files)
        throw CommandError("the run did not send a graph");

    const std::string name = fs::path(graph.files.front().name).filename();
    file_ = folder_.path / (name.ends_with(".danbi") && stays_inside(name) ? name : "graph.danbi");
    if (!write_with_stand_ins(file_, graph.files.front().text))
        throw CommandError("cannot write the run's graph into " + folder_.path.string());
    for (auto file = graph.files.begin() + 1; file != graph.files.end(); ++file)
        if (stays_inside(file->name))
            write_with_stand_ins(folder_.path / file->name, file->text);
}

bool is_received(const fs::path &file)
{
    return std::ranges::any_of(file.parent_path(),
                               [](const fs::path &part) { return part.native().starts_with(folder_prefix); });
}

} // namespace danbi::debug_client
