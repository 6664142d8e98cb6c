#include "app/services/history/recorded_run.h"

#include <algorithm>
#include <array>
#include <ctime>

namespace danbi::history {
namespace {

// In the order of launch::RunStatus.
constexpr auto status_names =
    std::to_array<std::string_view>({"running", "finished", "failed", "deadlock", "stopped", "cancelled"});

} // namespace

std::string_view status_name(launch::RunStatus status)
{
    return status_names.at(static_cast<std::size_t>(status));
}

launch::RunStatus status_named(std::string_view name)
{
    const auto found = std::ranges::find(status_names, name);
    return found == status_names.end() ? launch::RunStatus::failed
                                       : static_cast<launch::RunStatus>(found - status_names.begin());
}

std::string graph_key(const std::filesystem::path &graph)
{
    std::error_code error;
    const std::filesystem::path absolute = std::filesystem::absolute(graph, error);
    const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, error);
    return error ? absolute : real;
}

std::string time_text(std::int64_t seconds_since_1970)
{
    const std::time_t time = seconds_since_1970;
    std::tm parts{};
    std::array<char, 64> text{};
    if (localtime_r(&time, &parts))
        std::strftime(text.data(), text.size(), "%F %T", &parts);
    return text.data();
}

} // namespace danbi::history
