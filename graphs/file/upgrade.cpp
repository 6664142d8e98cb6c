#include "graphs/file/upgrade.h"

#include "graphs/file/disk.h"
#include "graphs/file/migration.h"
#include "graphs/file/pack.h"
#include "graphs/file/reader.h"
#include "graphs/file/refusal.h"
#include "graphs/file/toml_in.h"
#include "graphs/file/unread.h"
#include "graphs/file/writer.h"

namespace danbi::graphs {

namespace {

// A misspelt key that is mended later would miss its rule, and some other TOML file is no graph at all.
void refuse_first_of(const std::vector<Problem> &problems)
{
    if (!problems.empty())
        throw Refusal{problems.front().message, problems.front().position};
}

// Empty if the file needs no change.
std::string upgraded_text(const std::filesystem::path &path)
{
    std::string cause;
    const auto bytes = read_file(path, cause);
    if (!bytes)
        throw Refusal{"cannot read it: " + cause, {}};
    if (format_of(parse_document(*bytes)) == file_format)
        return {};
    if (path.filename() == manifest_name) {
        refuse_first_of(load_pack(std::filesystem::absolute(path).lexically_normal().parent_path()).problems);
        return migrated_manifest(*bytes);
    }
    const ReadResult read = read_graph(*bytes, path.string());
    if (!read.graph)
        throw Refusal{read.problem.message, read.problem.position};
    refuse_first_of(unread_problems(*read.graph));
    return write_graph(*read.graph);
}

} // namespace

Upgrade upgrade_file(const std::filesystem::path &path)
{
    try {
        const std::string text = upgraded_text(path);
        if (text.empty())
            return {};
        if (auto fault = save_file(path, text))
            throw Refusal{std::move(*fault), {}};
        return {.is_changed = true};
    } catch (Refusal &refusal) {
        refusal.message += "; the file was not upgraded";
        return {.problem = refusal.in(path.string())};
    }
}

} // namespace danbi::graphs
