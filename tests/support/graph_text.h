// Writes the TOML of a small graph in one expression.
#pragma once

#include <string>
#include <string_view>

namespace danbi::test {

class GraphText {
public:
    // `top` holds top-level keys, and may end with a [params] table.
    explicit GraphText(std::string_view top = {});

    // Appends [[name]] with these lines.
    GraphText &table(std::string_view name, std::string_view lines);

    GraphText &kernel(std::string_view name, std::string_view lines = {});

    // io.read or io.write, under the name "read" or "write" unless another is given.
    GraphText &io(std::string_view kernel, std::string_view path, std::string_view type = "u8",
                  std::string_view name = {});

    // Queues along "a > b.left > c", each with `lines`. Ports are `out` and `in` unless they are named.
    GraphText &queues(std::string_view path, std::string_view lines = {});

    operator std::string_view() const { return text_; }

private:
    std::string text_;
};

} // namespace danbi::test
