#include "engine/change_file.h"

#include "base/descriptor.h"
#include "base/param_array.h"
#include "execution/kernel.h"

#include <map>
#include <span>

namespace danbi::runtime {

namespace {

using param_value::Fault;

// Gives the shortest digits that read back as the same number. A float is read by way of a double.
template <typename Number>
std::string exact_text(Number value)
{
    std::array<char, 32> digits{};
    std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    if constexpr (std::is_same_v<Number, float>)
        if (std::isfinite(value) && static_cast<float>(param_value::number<double>(text)) != value)
            return exact_text(double{value});
    return text;
}

template <typename Part>
std::string items_text(std::string_view bytes, bool is_complex)
{
    std::string text;
    for (std::size_t i = 0; i < bytes.size() / sizeof(Part); ++i) {
        Part part{};
        std::memcpy(&part, bytes.data() + i * sizeof part, sizeof part);
        const std::string digits = exact_text(part);
        if (is_complex && i % 2 == 1)
            text += concat(digits.starts_with('-') ? "" : "+", digits, "j");
        else
            text += concat(i == 0 ? "" : ",", digits);
    }
    return text;
}

template <typename Part>
std::string bytes_of_parts(std::span<const Part> parts)
{
    return {reinterpret_cast<const char *>(parts.data()), parts.size_bytes()};
}

template <typename Part>
std::string bytes_of_finite(std::span<const Part> parts)
{
    if (!std::ranges::all_of(parts, [](Part part) { return std::isfinite(part); }))
        throw Fault("takes only finite numbers");
    return bytes_of_parts(parts);
}

const Port &port_at(const Kernel &kernel, std::size_t index)
{
    if (index < kernel.inputs.size())
        return kernel.inputs[index];
    return kernel.outputs[index - kernel.inputs.size()];
}

std::string_view next_word(std::string_view &line)
{
    line = param_value::trimmed(line);
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    line.remove_prefix(word.size());
    return word;
}

PortCounts position_in(const Kernel &kernel, std::string_view text)
{
    const auto refuse = [&, whole = text] {
        return Fault(concat("expected a position in items after '", kernel.name, "', such as 24000, not '",
                            whole.substr(0, 80), "'"));
    };
    const std::size_t ports =
        kernel.function.form == DANBI_BLOCK ? 1 : kernel.inputs.size() + kernel.outputs.size();
    PortCounts position;
    for (bool is_last = false; !is_last;) {
        std::string_view part = text.substr(0, text.find(','));
        is_last = part.size() == text.size();
        text.remove_prefix(is_last ? 0 : part.size() + 1);
        std::size_t port = position.empty() ? 0 : 1;
        while (port > 0 && port < ports && !part.starts_with(port_at(kernel, port).name + ':'))
            ++port;
        if (port > 0 && port >= ports)
            throw refuse();
        part.remove_prefix(port > 0 ? port_at(kernel, port).name.size() + 1 : 0);
        position.resize(std::max(position.size(), port + 1));
        try {
            position[port] = param_value::number<std::uint64_t>(part);
        } catch (const Fault &) {
            throw refuse();
        }
        if (constexpr std::uint64_t farthest = std::uint64_t{1} << 62; position[port] > farthest)
            throw Fault(concat("no stream reaches the position ", part));
    }
    return position;
}

LiveValues values_in(const Kernel &kernel, std::string_view text)
{
    const std::span params(kernel.function.live_params, kernel.function.live_param_count);
    LiveValues values;
    for (const param_value::Assignment &each : param_value::split_assignments(text)) {
        const auto found = std::ranges::find(params, each.name, &danbi_live_param::name);
        if (found == params.end()) {
            std::string names;
            for (const danbi_live_param &param : params)
                names += concat(names.empty() ? "" : ", ", param.name);
            throw Fault(concat("'", kernel.name, "' has no live parameter '", each.name, "'; it has ",
                               names.empty() ? "none" : names));
        }
        const auto param = static_cast<std::size_t>(found - params.begin());
        if (std::ranges::count(values, param, &LiveValue::param) > 0)
            throw Fault(concat("'", each.name, "' is given twice"));
        try {
            values.push_back({param, live_bytes(found->type, each.value)});
        } catch (const Fault &fault) {
            throw Fault(concat("parameter '", kernel.name, ".", each.name, "' ", fault.what()));
        }
    }
    if (values.empty())
        throw Fault("expected NAME=VALUE after the position");
    return values;
}

std::string_view next_line(std::string_view &text)
{
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    // Files that were joined may each have brought a byte order mark.
    constexpr std::string_view mark = "\ufeff";
    return line.substr(line.starts_with(mark) ? mark.size() : 0);
}

} // namespace

std::string live_bytes(std::string_view type, const std::string &text)
{
    if (type == "string")
        return text;
    if (type == "bool")
        return bytes_of_parts<bool>(std::array{param_value::boolean(text)});
    if (type == "i64")
        return bytes_of_parts<std::int64_t>(std::array{param_value::number<std::int64_t>(text)});
    if (type == "f64")
        return bytes_of_finite<double>(std::array{param_value::number<double>(text)});
    std::string bytes;
    param_value::with_array(
        text, type, type.starts_with('c'),
        [&]<typename Part>(const std::vector<Part> &parts) { bytes = bytes_of_finite<Part>(parts); });
    return bytes;
}

std::string live_text(std::string_view type, const std::string &bytes)
{
    if (type == "string")
        return bytes;
    if (type == "bool")
        return bytes[0] != 0 ? "true" : "false";
    // An empty array serves to find the type of the parts.
    const bool is_array = type.ends_with("[]"), is_complex = type.starts_with('c');
    std::string text;
    param_value::with_array(
        "", concat(type, is_array ? "" : "[]"), is_complex,
        [&]<typename Part>(const std::vector<Part> &) { text = items_text<Part>(bytes, is_complex); });
    return text;
}

param_value::Assignment assignment_of(const danbi_function &function, const LiveValue &value)
{
    const danbi_live_param &info = function.live_params[value.param];
    return {info.name, live_text(info.type, value.bytes)};
}

std::string change_line(const Run &run, const AppliedChange &change)
{
    const Kernel &kernel = *run.kernels[change.kernel];
    std::string line = concat(kernel.name, " ", change.position[0]);
    for (std::size_t port = 1; port < change.position.size(); ++port)
        line += concat(",", port_at(kernel, port).name, ":", change.position[port]);
    for (const LiveValue &value : change.values) {
        const auto [name, text] = assignment_of(kernel.function, value);
        line += ' ' + param_value::assignment_text(name, text);
    }
    return line + '\n';
}

// The file may be a pipe. Reading ends at a zero byte, which parsing refuses, so /dev/zero does no harm.
std::string read_change_file(const std::string &path)
{
    const Descriptor file(open(path.c_str(), O_RDONLY | O_NOCTTY | O_CLOEXEC));
    std::string text;
    std::vector<char> piece(64 << 10);
    for (;;) {
        const ssize_t count = file.get() < 0 ? -1 : read(file.get(), piece.data(), piece.size());
        if (count < 0 && (file.get() < 0 || errno != EINTR))
            throw Error(exit_invalid, "cannot read the changes in ", path, ": ", last_system_error());
        const std::string_view added(piece.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        text += added;
        if (count == 0 || added.find('\0') != added.npos)
            return text;
    }
}

std::vector<std::deque<ScheduledChange>> parse_changes(const Run &run, const std::string &path,
                                                       std::string_view text)
{
    std::map<std::string_view, const Kernel *> named;
    for (const auto &kernel : run.kernels)
        named[kernel->name] = kernel.get();
    std::vector<std::deque<ScheduledChange>> changes(run.kernels.size());
    for (std::size_t number = 1; !text.empty(); ++number) {
        std::string origin = concat(path, ":", number);
        try {
            std::string_view line = next_line(text);
            if (line.find('\0') != line.npos)
                throw Fault("this is no plain text; save the file as UTF-8");
            const std::string_view name = next_word(line);
            if (name.empty() || name.starts_with('#'))
                continue;
            const auto found = named.find(name);
            if (found == named.end())
                throw Fault(concat("there is no kernel '", name.substr(0, 80),
                                   "'; a line is KERNEL POSITION NAME=VALUE"));
            const Kernel &kernel = *found->second;
            PortCounts position = position_in(kernel, next_word(line));
            LiveValues values = values_in(kernel, line);
            changes[kernel.index].push_back({std::move(position), std::move(values), std::move(origin)});
        } catch (const Fault &fault) {
            throw Error(exit_invalid, path, ":", number, ": ", fault.what());
        }
    }
    for (std::deque<ScheduledChange> &own : changes)
        std::ranges::stable_sort(own, {}, &ScheduledChange::position);
    return changes;
}

} // namespace danbi::runtime
