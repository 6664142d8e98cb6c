#include "app/services/launch/resources.h"

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;

fs::path find_prefix()
{
    std::error_code ignored;
    const fs::path bin = fs::read_symlink("/proc/self/exe", ignored).parent_path();
    for (fs::path folder = bin; folder.has_relative_path(); folder = folder.parent_path())
        if (fs::is_directory(folder / "share/danbi", ignored))
            return folder;
    return bin.parent_path(); // whoever uses a path reports that it is missing
}

Resources find_resources()
{
    const fs::path prefix = find_prefix();
    const auto shared = [&](const char *name) {
        std::error_code error;
        const fs::path link = prefix / "share/danbi" / name;
        const fs::path target = fs::canonical(link, error);
        return error ? link : target;
    };
    return {.cli = prefix / "bin/danbi",
            .studio = prefix / "bin/danbi-studio",
            .libraries = prefix / "lib",
            .runtime_source = shared("runtime"),
            .runtime_include = shared("runtime/include"),
            .packs = shared("packs"),
            .examples = shared("examples"),
            .manual = prefix / "share/doc/danbi-studio",
            .license = shared("LICENSE")};
}

} // namespace

const Resources &resources()
{
    static const Resources found = find_resources();
    return found;
}

} // namespace danbi::launch
