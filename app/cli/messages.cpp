#include "app/cli/messages.h"

#include <cstdio>

namespace danbi::cli {

void say(std::string_view line)
{
    const std::string text = std::string(line) + (line.ends_with('\n') ? "" : "\n");
    std::fwrite(text.data(), 1, text.size(), stderr);
}

void say_error(std::string_view message)
{
    say("danbi: error: " + std::string(message));
}

void say_warning(std::string_view message)
{
    say("danbi: warning: " + std::string(message));
}

std::string shown(const std::filesystem::path &path)
{
    std::error_code ignored;
    const std::filesystem::path relative = path.lexically_relative(std::filesystem::current_path(ignored));
    return relative.empty() || *relative.begin() == ".." ? path : relative;
}

} // namespace danbi::cli
