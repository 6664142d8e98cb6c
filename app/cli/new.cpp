// danbi new: a small graph or pack that runs as it is, to change into one's own.
#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/services/launch/resources.h"
#include "graphs/file/disk.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::cli {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<std::pair<fs::path, std::string>>;

constexpr const char *graph_text = R"(format = 2
note = "Prints the squares of the first `count` numbers."

[params]
count = 10

[[kernel]]
name = "numbers"
use = "flow.ramp"
type = "f32"
params = {{ count = "$count", start = 1 }}

[[kernel]]
name = "{0}"
parallel = true
inputs = [{{ name = "in", type = "f32", pop = 1 }}]
outputs = [{{ name = "out", type = "f32", push = 1 }}]

[[kernel]]
name = "print"
use = "io.write_numbers"
type = "f32"

[[queue]]
from = "numbers.out"
to = "{0}.in"

[[queue]]
from = "{0}.out"
to = "print.in"
)";

constexpr const char *square_text = R"(// Each call does n firings, and calls run side by side.
#include "{0}.gen.h"

danbi_status {0}_fire(const {0}_kernel *k, size_t n)
{{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[i] * k->in[i];
    return DANBI_OK;
}}
)";

constexpr const char *manifest_text = R"(format = 2
note = "My own kernels."

[[kernel]]
name = "square"
note = """
Squares each item.
The first line of a note is its summary, and the rest is the kernel's documentation."""
parallel = true
types = ["f32", "f64", "cf32", "cf64"]
inputs = [{ name = "in", type = "$type", pop = 1 }]
outputs = [{ name = "out", type = "$type", push = 1 }]
)";

int write_all(const Files &files, const std::string &next_step)
{
    for (const auto &[path, text] : files)
        if (graphs::is_present(path))
            throw Refusal(shown(path) + " exists already");
    for (const auto &[path, text] : files) {
        std::error_code ignored; // saving says what is wrong
        fs::create_directories(path.parent_path(), ignored);
        if (const auto fault = graphs::save_file(path, text))
            throw Refusal(*fault);
        say("Wrote " + shown(path));
    }
    say(next_step);
    return success;
}

int new_graph(fs::path file)
{
    if (file.extension() != ".danbi")
        file += ".danbi";
    const auto source_of = [&](const std::string &kernel) { return file.parent_path() / (kernel + ".c"); };
    const std::string kernel = graphs::unique_name(
        "square", [&](const std::string &name) { return graphs::is_present(source_of(name)); });
    return write_all(
        {{file, fmt::format(graph_text, kernel)}, {source_of(kernel), fmt::format(square_text, kernel)}},
        "Run it with `danbi run`, or open it with `danbi-studio`.");
}

int new_pack(const fs::path &folder)
{
    const std::string name = folder.filename();
    if (const std::string fault = graphs::identifier_fault(name); !fault.empty())
        throw Refusal("a pack is named after its folder, and " + fault);
    if (graphs::is_present(launch::resources().packs / name / "pack.toml"))
        throw Refusal("a pack named '" + name + "' would hide the built-in one; choose another name");
    if (std::error_code ignored; fs::is_symlink(folder, ignored))
        throw Refusal(shown(folder) + " exists already, and is a link; name the real folder");
    return write_all({{folder / "pack.toml", manifest_text},
                      {folder / "square.c", fmt::format(square_text, name + "_square")}},
                     fmt::format("A graph beside it can now say use = \"{}.square\".", name));
}

} // namespace

int create(const std::string &name, bool is_pack)
{
    fs::path path = name.empty() ? fs::path() : fs::absolute(name).lexically_normal();
    if (is_pack && !path.has_filename())
        path = path.parent_path();
    if (!path.has_filename())
        throw Refusal(fmt::format("'{}' is no name for a {}", name, is_pack ? "pack" : "graph"));
    return is_pack ? new_pack(path) : new_graph(path);
}

} // namespace danbi::cli
