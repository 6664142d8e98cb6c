// Wiring code builds this through <danbi/program.h>. It must outlive the run, whose kernels point into it.
#pragma once

#include "base/error.h"
#include "execution/description.h"
#include "host/buffer_file.h"
#include "host/parameters.h"

#include <map>

struct danbi_graph {
    // Runs the program's wiring, and throws its first fault, or the first clash among its files.
    void wire(const danbi_program &program);

    danbi::runtime::Parameters parameters;
    danbi::runtime::Description description;
    std::map<std::string, danbi::runtime::MappedFile> files;
    std::deque<std::pair<danbi_port_info, danbi_function>> edges;
    std::vector<danbi::runtime::FileUse> file_uses; // wire() moves these into the description.
    std::string computing;
    std::map<const danbi_program *, danbi::runtime::BufferItems> read_buffers;
    std::string warnings; // The buffers' readers have printed these lines.
    std::optional<danbi::runtime::Error> fault;

    // These come from the calls of <danbi/tunables.h>. Kernels are numbered as in the description.
    std::map<std::string, std::vector<std::size_t>> tuned_kernels;
    std::map<std::size_t, danbi_settle_function *> tune_functions;
    std::map<std::string, std::string> derived_values;

    // These are set while a settle function runs.
    danbi::runtime::Settlement *settlement = nullptr;
    const char *settling_kernel = "";
};
