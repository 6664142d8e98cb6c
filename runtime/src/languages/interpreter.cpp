#include "languages/interpreter.h"

#include "base/child_process.h"
#include "base/error.h"
#include "base/stop_signals.h"
#include "host/stack_trace.h"

#include <sys/socket.h>

#include <climits>
#include <cstdlib>
#include <cstring>

namespace danbi::runtime {

namespace {

constexpr std::string_view host_script = "/python/run_kernel.py";
constexpr int python_interrupt_signal = SIGUSR2;

std::string real_path_of(const std::string &path)
{
    std::array<char, PATH_MAX> resolved{};
    return realpath(path.c_str(), resolved.data()) ? resolved.data() : "";
}

std::string without_last_names(std::string path, int count)
{
    for (; count > 0; --count)
        path.erase(path.rfind('/') == std::string::npos ? 0 : path.rfind('/'));
    return path;
}

struct PythonFiles {
    std::string script, kernel;
};

// An export's files lie beside what was built from it or in the folder above, or else where they were then.
PythonFiles find_python_files(const danbi_python_function &function)
{
    const std::string runtime = without_last_names(function.header, 3);
    if (function.file[0] == '/')
        return {concat(runtime, host_script), function.file};
    const std::string built = real_path_of(own_file());
    for (const std::string &folder : {without_last_names(built, 1), without_last_names(built, 2),
                                      runtime.starts_with('/') ? without_last_names(runtime, 1) : "."}) {
        PythonFiles files{concat(folder, "/runtime", host_script),
                          real_path_of(concat(folder, "/", function.file))};
        if (!files.kernel.empty() && access(files.script.c_str(), R_OK) == 0)
            return files;
    }
    throw Error(exit_failed, "cannot find ", function.file, " and runtime", host_script,
                "; keep both beside ", built, ", or in the folder above it");
}

struct ChosenPython {
    std::string program, origin;
};

ChosenPython choose_python()
{
    if (const char *caller = std::getenv("DANBI_PYTHON"); caller && *caller)
        return {caller, "which DANBI_PYTHON names"};
    if (const char *folder = std::getenv("VIRTUAL_ENV"); folder && *folder) {
        const std::string python3 = concat(folder, "/bin/python3");
        return {access(python3.c_str(), X_OK) == 0 ? python3 : concat(folder, "/bin/python"),
                "which is that of VIRTUAL_ENV"};
    }
    return {"python3", "which is sought on the PATH"};
}

} // namespace

SocketPair::SocketPair()
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw Error(exit_failed, "cannot connect to its Python interpreter: ", last_system_error());
    near = Descriptor(ends[0]);
    far = Descriptor(ends[1]);
}

Interpreter::Interpreter(const danbi_python_function &function, const std::vector<int> &sockets)
{
    const PythonFiles files = find_python_files(function);
    const ChosenPython python = choose_python();
    file_ = files.kernel;
    program_ = python.program;
    std::vector<std::string> command{program_, files.script, file_};
    child_process::Options options{.parent_death_signal = SIGKILL};
    for (const int socket : sockets) {
        command.push_back(concat(socket));
        options.descriptors.push_back({socket, socket});
    }

    // The interpreter stays in the terminal's process group, so that a kernel can read the terminal. It gets
    // Ctrl-C too, and lets these signals in only once it has handlers that leave stopping to the run.
    std::vector<int> held = stop_signals();
    held.insert(held.end(), {SIGUSR1, python_interrupt_signal});
    const sigset_t wanted = signal_set(held);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &wanted, &before);
    process_ = child_process::start(command, options);
    const std::string cause = process_ < 0 ? last_system_error() : "";
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (process_ < 0)
        throw Error(exit_failed, file_, " needs Python, but the interpreter ", program_, ", ", python.origin,
                    ", cannot be started: ", cause);
}

Interpreter::~Interpreter()
{
    kill();
    child_process::wait_for(process_);
}

// The process is left for the destructor to reap, so that its number cannot become another's meanwhile.
std::string Interpreter::ending() const
{
    siginfo_t info{};
    if (waitid(P_PID, static_cast<id_t>(process_), &info, WEXITED | WNOHANG | WNOWAIT) != 0)
        return concat("its interpreter, ", program_,
                      ", has ended"); // A host that ignores SIGCHLD loses the cause.
    if (info.si_pid == 0)
        return "";
    if (info.si_code == CLD_EXITED)
        return concat("its interpreter, ", program_, ", exited with status ", info.si_status);
    const char *name = sigabbrev_np(info.si_status);
    return concat("its interpreter, ", program_, ", crashed: SIG", name ? name : "RT", " (",
                  strsignal(info.si_status), ")");
}

bool Interpreter::ends_within(int milliseconds) const
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds);
    for (; !has_ended(); usleep(500))
        if (std::chrono::steady_clock::now() >= deadline)
            return false;
    return true;
}

void Interpreter::interrupt()
{
    if (!was_interrupted_.exchange(true) && !has_ended())
        ::kill(process_, python_interrupt_signal);
}

bool Interpreter::kill()
{
    const bool is_first = !was_killed_.exchange(true);
    if (is_first && !has_ended())
        ::kill(process_, SIGKILL);
    return is_first;
}

} // namespace danbi::runtime
