#include "tests/support/graph_text.h"

namespace danbi::test {
namespace {

std::string key(std::string_view name, std::string_view value)
{
    return std::string(name) + " = '" + std::string(value) + "'\n";
}

std::string port(std::string_view end, std::string_view usual)
{
    return std::string(end) + (end.find('.') == std::string_view::npos ? '.' + std::string(usual) : "");
}

} // namespace

GraphText::GraphText(std::string_view top) : text_("format = 1\n" + std::string(top) + '\n') {}

GraphText &GraphText::table(std::string_view name, std::string_view lines)
{
    text_ += "\n[[" + std::string(name) + "]]\n" + std::string(lines) + '\n';
    return *this;
}

GraphText &GraphText::kernel(std::string_view name, std::string_view lines)
{
    return table("kernel", key("name", name) + std::string(lines));
}

GraphText &GraphText::io(std::string_view kernel, std::string_view path, std::string_view type,
                         std::string_view name)
{
    return this->kernel(name.empty() ? kernel : name, key("use", "io." + std::string(kernel)) +
                                                          key("type", type) + key("params.path", path));
}

GraphText &GraphText::queues(std::string_view path, std::string_view lines)
{
    constexpr std::string_view arrow = " > ";
    for (std::size_t at = path.find(arrow); at != std::string_view::npos; at = path.find(arrow)) {
        const std::string from = port(path.substr(0, at), "out");
        path.remove_prefix(at + arrow.size());
        const std::string to = port(path.substr(0, path.find(arrow)), "in");
        table("queue", key("from", from) + key("to", to) + std::string(lines));
    }
    return *this;
}

} // namespace danbi::test
