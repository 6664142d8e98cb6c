#include "app/services/history/recorded_run.h"

#include <ctime>
#include <fmt/chrono.h>

namespace danbi::history {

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
    return localtime_r(&time, &parts) ? fmt::format("{:%F %T}", parts) : "";
}

} // namespace danbi::history
