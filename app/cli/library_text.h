// Manifests as `danbi kernels` prints them.
#pragma once

#include "graphs/file/pack.h"

namespace danbi::cli {

// One line for each kernel, under each pack's note.
std::string kernel_list(const std::vector<graphs::Pack> &packs);

// One line for each kernel or preset that the words find, with the best first.
std::string match_list(const std::vector<graphs::Pack> &packs, const std::string &words);

// All that the manifest says of one kernel, for a terminal.
std::string kernel_page(const graphs::Pack &pack, const graphs::PackKernel &kernel);

// One page of the manual for each pack.
std::string library_markdown(const std::vector<graphs::Pack> &packs);
std::string library_json(const std::vector<graphs::Pack> &packs);

} // namespace danbi::cli
