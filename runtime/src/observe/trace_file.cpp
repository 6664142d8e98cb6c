#include "observe/trace_file.h"

#include "base/json_object.h"
#include "execution/kernel.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace danbi::runtime {

namespace {

constexpr std::size_t longest_time = 24;

char *put_microseconds(char *out, Nanos time)
{
    out = std::to_chars(out, out + longest_time - 4, time / microsecond).ptr;
    const auto rest = static_cast<int>(time % microsecond);
    for (const int digit : {'.' - '0', rest / 100, rest / 10 % 10, rest % 10})
        *out++ = static_cast<char>('0' + digit);
    return out;
}

std::string metadata(const char *kind, std::size_t thread, std::string_view name)
{
    return concat(R"({"ph":"M","pid":1,"tid":)", thread, R"(,"name":")", kind, R"(","args":{"name":)",
                  json_text(name), "}}");
}

} // namespace

TraceFile::TraceFile(const std::string &path, const FileGuard &guard, const Run &run,
                     std::string_view program, const std::vector<std::string> &threads)
    : file_(path, "the trace", guard), run_(run), fills_(run.queues.size(), never)
{
    file_.write("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n" + metadata("process_name", 1, program));
    for (std::size_t i = 0; i < threads.size(); ++i) {
        file_.write(",\n" + metadata("thread_name", i + 1, threads[i]));
        thread_tails_.push_back(concat(R"(,"pid":1,"tid":)", i + 1, "}"));
    }
    for (const auto &kernel : run.kernels)
        slice_heads_.push_back(concat(",\n", R"({"ph":"X","name":)", json_text(kernel->name), R"(,"ts":)"));
    for (const Queue &queue : run.queues)
        counter_heads_.push_back(
            concat(",\n", R"({"ph":"C","pid":1,"name":)", json_text(queue.name()), R"(,"ts":)"));
}

void TraceFile::add(std::size_t thread, const Call &call)
{
    if (call.kernel == Call::stall)
        return;
    if (++events_ > most_events) {
        ++dropped_;
        return;
    }
    constexpr std::string_view duration = R"(,"dur":)";
    std::array<char, 2 * longest_time + duration.size()> times;
    char *end = put_microseconds(times.data(), call.start);
    end = put_microseconds(std::ranges::copy(duration, end).out, call.duration);
    file_.write(slice_heads_[call.kernel]);
    file_.write({times.data(), end});
    file_.write(thread_tails_[thread]);
}

void TraceFile::add_fills(Nanos time)
{
    std::array<char, longest_time> stamp{};
    const std::string_view when(stamp.data(), put_microseconds(stamp.data(), time));
    for (const Queue &queue : run_.queues) {
        const std::uint64_t fill = queue.fill();
        if (std::exchange(fills_[queue.index], fill) != fill && ++events_ <= most_events)
            file_.write(concat(counter_heads_[queue.index], when, R"(,"args":{"items":)", fill, "}}"));
    }
}

std::uint64_t TraceFile::close()
{
    file_.write(concat("\n", R"(],"otherData":{"dropped_calls":)", dropped_, "}}\n"));
    file_.close();
    return dropped_;
}

} // namespace danbi::runtime
