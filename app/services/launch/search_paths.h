// Finds the inputs of a compilation or a link. A tool's dependency file names only the files that it read, so
// the places where it may have looked in vain are worked out from its search path.
#pragma once

#include "app/services/launch/children.h"
#include "app/services/launch/inputs.h"

namespace danbi::launch {

// Takes what `-Wp,-v` prints out of a compiler's messages, and gives the folders, those that do not exist
// too.
std::vector<std::string> take_include_path(std::string &messages);

// `depfile` is what -MD wrote, and `generated` the folder of generated files. Nothing if the inputs cannot be
// known.
std::optional<std::set<Input>> compiler_inputs(const std::filesystem::path &depfile,
                                               std::vector<std::string> include_path,
                                               const std::filesystem::path &generated);

// `depfile` is what --dependency-file wrote, and `dry_run` what the same command prints with `-###`. Files in
// `cache` are left out, since the command names them by their contents.
std::optional<std::set<Input>> linker_inputs(const std::filesystem::path &depfile, const std::string &dry_run,
                                             const std::filesystem::path &cache);

// Adds the files that the user's own flags name, as in `@flags.txt`, `-specs=FILE` or `-Wl,-T,FILE`.
void add_named_files(std::set<Input> &inputs, const CommandLine &flags);

} // namespace danbi::launch
