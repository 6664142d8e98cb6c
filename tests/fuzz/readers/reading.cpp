// The few calls of the runtime that a reader makes, served from memory.
#include "tests/fuzz/readers/reading.h"

#include "tests/fuzz/require.h"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <vector>

namespace danbi::fuzz {
namespace {

constexpr auto path = "/dev/null";

// With its limit at 0 the port lends no span, so every reserve comes here.
struct Output {
    danbi_port port{};
    void *item = nullptr;
    std::size_t item_size = 0;
    std::vector<char> window;
    std::string pushed;
};

struct Run {
    std::string_view unread;
    std::size_t portion = 0;
    Reading reading;
} run;

Output &output_of(danbi_port *port)
{
    return *reinterpret_cast<Output *>(port);
}

__attribute__((format(printf, 2, 0))) void add_message(std::string &messages, const char *format,
                                                       va_list arguments)
{
    std::array<char, 1024> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    const std::string_view message = text.data();
    require(message.find(path) != std::string_view::npos, "a message names its file", message);
    require(std::ranges::none_of(message, [](unsigned char each) { return each < ' ' && each != '\t'; }),
            "a message is one line, with no terminal codes", message);
    (messages += message) += '\n';
}

Reading read_once(reader_run *reader, std::string_view file, const reader_params &params, std::size_t portion)
{
    run = {file, portion};
    const bool is_text = reader == read_text_u8 || reader == read_lines_u8;
    const bool is_short = reader == read_csv_i16 || reader == read_numbers_i16;
    Output items{.item_size = is_text ? 1U : is_short ? 2U : 8U}, sizes{.item_size = 4};
    const danbi_status status = reader(&params, &items.port, &sizes.port);
    require(run.reading.failure.empty() == (status == DANBI_DONE), "a run ends, or says why not");
    if (status == DANBI_DONE) {
        require(run.unread.empty(), "all of the file is read");
        run.reading.items = items.pushed;
        run.reading.sizes = sizes.pushed;
    }
    return run.reading;
}

std::string as_notepad_saves(std::string_view ascii)
{
    std::string saved = "\xff\xfe";
    for (const char each : ascii) {
        if (each == '\n')
            saved += {'\r', '\0'};
        saved += {each, '\0'};
    }
    return saved;
}

} // namespace

Reading read_every_way(reader_run *reader, std::string_view file, reader_params params)
{
    params.path = path;
    constexpr std::array encodings{"utf-8",        "utf-8",    "utf-8",    "utf-8",
                                   "windows-1252", "utf-16le", "shift_jis"};
    params.encoding = encodings[file.size() % encodings.size()];
    const Reading whole = read_once(reader, file, params, SIZE_MAX);
    const Reading cut = read_once(reader, file, params, 1 + file.size() % 5);
    require(cut == whole || (!whole.failure.empty() && cut.failure == whole.failure),
            "the same, however it is cut", whole.failure + whole.warnings + cut.failure + cut.warnings);
    if (std::strcmp(params.encoding, "utf-8") == 0 &&
        std::ranges::all_of(file, [](unsigned char each) { return each > 0 && each < 0x80 && each != '\r'; }))
        require(read_once(reader, as_notepad_saves(file), params, SIZE_MAX) == whole,
                "the same from Notepad");
    return whole;
}

void read_table(reader_run *of_floats, reader_run *of_integers, std::string_view bytes)
{
    constexpr std::array columns{"", "", "x", "y, größe", "2", "1, x", "\"\", 18446744073709551615", "0"};
    constexpr std::array separators{"auto", "auto", "auto", ",", ";", "|", "tab", "space"};
    constexpr std::array marks{"auto", "auto", ".", ","};
    constexpr std::array headers{"auto", "auto", "yes", "no"};
    if (bytes.size() < 2)
        return;
    const auto first = static_cast<unsigned char>(bytes[0]), second = static_cast<unsigned char>(bytes[1]);
    read_every_way(second & 8 ? of_integers : of_floats, bytes.substr(2),
                   {.columns = columns[first % 8],
                    .separator = separators[first / 8 % 8],
                    .decimal = marks[second % 4],
                    .skip = second / 4 % 2,
                    .header = headers[second / 16 % 4],
                    .index = second < 128});
}

} // namespace danbi::fuzz

using danbi::fuzz::output_of;
using danbi::fuzz::run;

ssize_t reader_input(void *bytes, size_t size)
{
    size = run.unread.copy(static_cast<char *>(bytes), std::min(size, run.portion));
    run.unread.remove_prefix(size);
    return static_cast<ssize_t>(size);
}

void *danbi_runtime_reserve(danbi_port *port, size_t shown, size_t)
{
    auto &output = output_of(port);
    output.window = std::vector<char>(shown * output.item_size); // new, so that the sanitizer knows its end
    return output.window.data();
}

void *danbi_runtime_reserve_some(danbi_port *port, size_t most, bool, size_t *got)
{
    *got = std::min(most, run.portion);
    return danbi_runtime_reserve(port, *got, *got);
}

void danbi_runtime_commit(danbi_port *port)
{
    auto &output = output_of(port);
    output.pushed.append(output.window.begin(), output.window.end());
}

danbi_status danbi_firing_fail(danbi_firing *, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    danbi::fuzz::add_message(run.reading.failure, format, arguments);
    va_end(arguments);
    return DANBI_FAILED;
}

void danbi_firing_warn(danbi_firing *, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    danbi::fuzz::add_message(run.reading.warnings, format, arguments);
    va_end(arguments);
}

danbi_status danbi_firing_describe(danbi_firing *, size_t, const danbi_signal *)
{
    return DANBI_OK;
}

void danbi_port_keep_ticket(danbi_port *) {}

void danbi_port_expect_items(danbi_port *, uint64_t) {}

danbi_state danbi_firing_run_state(const danbi_firing *)
{
    return DANBI_RUNNING;
}

bool danbi_firing_wait_fd(danbi_firing *, int, int, bool)
{
    return true;
}

int *danbi_errno_location()
{
    return __errno_location();
}
