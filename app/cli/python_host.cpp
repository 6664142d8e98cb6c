#include "app/cli/python_host.h"

#include "app/cli/loading.h"
#include "app/services/launch/resources.h"
#include "graphs/model/numpy_dtype.h"
#include "runtime/src/base/child_process.h"
#include "runtime/src/base/descriptor.h"
#include "runtime/src/base/machine.h"

#include <nlohmann/json.hpp>

#include <csignal>
#include <cstring>
#include <sstream>

#include <sys/prctl.h>
#include <sys/socket.h>

namespace danbi::cli {
namespace {

constexpr const char *python_has_gone = "the Python program that started this run has ended";

nlohmann::json ports_message(const graphs::Graph &graph, const graphs::CheckResult &checked)
{
    const graphs::Plan &plan = *checked.plan;
    const auto list = [&](const std::vector<graphs::PlanPort> &ports) {
        nlohmann::json entries = nlohmann::json::array();
        for (const graphs::PlanPort &port : ports)
            entries.push_back({{"name", port.name},
                               {"type", port.type},
                               {"dtype", graphs::numpy_dtype(port.type, plan.records)}});
        return entries;
    };
    nlohmann::json inputs = list(plan.inputs);
    for (std::size_t i = 0; i < graph.inputs.size(); ++i)
        inputs[i]["channels"] = stated_fact(graph.inputs[i], checked, streams::Property::channels);
    return {{"type", "ports"},
            {"inputs", inputs},
            {"outputs", list(plan.outputs)},
            {"memory", runtime::usable_memory()}};
}

// The descriptors stay open for the program, which finds their numbers among its kernel's parameters.
ties::Tie receive_tie(int socket, const char *use)
{
    constexpr std::array descriptor_names{"memory", "from_host", "to_host"};
    std::array<int, descriptor_names.size()> descriptors{};
    std::array<char, 257> text{};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof descriptors)> control{};
    iovec room{text.data(), text.size() - 1};
    msghdr message{
        .msg_iov = &room, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    if (recvmsg(socket, &message, MSG_WAITALL) != static_cast<ssize_t>(room.iov_len))
        throw Refusal(python_has_gone, interrupted);
    const cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (!rights || rights->cmsg_len != CMSG_LEN(sizeof descriptors))
        throw Refusal("the graph's ports need more open files than this process may have; raise `ulimit -n`");
    std::memcpy(descriptors.data(), CMSG_DATA(rights), sizeof descriptors);

    ties::Tie tie{use};
    for (std::size_t i = 0; i < descriptors.size(); ++i)
        tie.params[descriptor_names[i]] = std::to_string(descriptors[i]);
    std::istringstream facts(text.data());
    for (std::string key, value; facts >> key >> value;)
        tie.params[key] = value;
    return tie;
}

} // namespace

void take_arguments_of_python(int &argc, char **&argv)
{
    const int file = static_cast<int>(std::strtol(argv[2], nullptr, 10));
    const runtime::Descriptor owned(file);
    std::string bytes(std::max<off_t>(lseek(file, 0, SEEK_END), 0), '\0');
    if (bytes.empty() || pread(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
        throw Refusal("cannot read the arguments that Python has passed");
    static std::vector<std::string> words;
    std::istringstream stream(bytes);
    for (std::string word; std::getline(stream, word, '\0');)
        words.push_back(word);
    // The graph's text comes first, in the place of the program's name.
    if (!words.front().empty())
        unsaved_text = std::exchange(words.front(), argv[0]);
    static std::vector<char *> pointers = child_process::c_strings(words);
    argc = static_cast<int>(words.size());
    argv = pointers.data();
}

Ties ties_to_python(const graphs::Graph &graph, const graphs::CheckResult &checked, int socket)
{
    // The setting outlasts exec. Had the interpreter ended before it, the answer below would not come.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!runtime::write_all(socket, ports_message(graph, checked).dump() + '\n'))
        throw Refusal(python_has_gone, interrupted);
    Ties all;
    for (const graphs::GraphInput &input : graph.inputs)
        all[input.name] = receive_tie(socket, "_host.input");
    for (const graphs::GraphOutput &output : graph.outputs)
        all[output.name] = receive_tie(socket, "_host.output");
    if (char go_ahead = 0; read(socket, &go_ahead, 1) != 1)
        throw Refusal(python_has_gone, interrupted);
    return all;
}

void prefer_own_interpreter()
{
    const std::filesystem::path bin = launch::resources().cli.parent_path();
    std::error_code ignored;
    if (!std::getenv("VIRTUAL_ENV") && std::filesystem::exists(bin.parent_path() / "pyvenv.cfg", ignored))
        setenv("DANBI_PYTHON", (bin / "python").c_str(), 0);
}

} // namespace danbi::cli
