#include "app/services/debug_client/lines/mi.h"

#include "app/services/debug_client/parsing.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace danbi::debug_client {
namespace {

class MiParser {
public:
    explicit MiParser(std::string_view text) : rest_(text) {}

    // Reads values between commas up to `closing`, which is 0 for the end of the line.
    bool read_items(std::vector<MiValue> &items, char closing, int depth = 0)
    {
        constexpr int deepest = 64;
        for (bool is_first = true; closing == 0 ? !rest_.empty() : !take(closing); is_first = false)
            if (depth > deepest || (!take(',') && !is_first) || !read_value(items.emplace_back(), depth))
                return false;
        return true;
    }

private:
    bool take(char sign)
    {
        const bool is_next = rest_.starts_with(sign);
        rest_.remove_prefix(is_next ? 1 : 0);
        return is_next;
    }

    bool read_value(MiValue &value, int depth)
    {
        if (const std::size_t end = rest_.find_first_of("=\"{["); end < rest_.size() && rest_[end] == '=')
            value.name = std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
        if (take('{'))
            return read_items(value.items, '}', depth + 1);
        if (take('['))
            return read_items(value.items, ']', depth + 1);
        if (!take('"'))
            return false;
        while (!rest_.empty() && rest_.front() != '"')
            value.text += take('\\') ? next_escaped() : next();
        return take('"');
    }

    char next() { return rest_.empty() ? '\0' : std::exchange(rest_, rest_.substr(1)).front(); }

    // gdb writes each byte beyond ASCII as three octal digits.
    char next_escaped()
    {
        if (const auto code = parse_number<unsigned char>(rest_.substr(0, 3), 8); code && rest_.size() >= 3) {
            rest_.remove_prefix(3);
            return static_cast<char>(*code);
        }
        constexpr std::string_view letters = "abefnrt", codes = "\a\b\033\f\n\r\t";
        const char letter = next();
        return letters.find(letter) == std::string_view::npos ? letter : codes[letters.find(letter)];
    }

    std::string_view rest_;
};

} // namespace

const MiValue &MiValue::operator[](std::string_view field) const
{
    static const MiValue none;
    const auto found = std::ranges::find(items, field, &MiValue::name);
    return found == items.end() ? none : *found;
}

int MiValue::number() const
{
    return parse_number<int>(text).value_or(0);
}

std::optional<MiRecord> parse_mi(std::string_view line)
{
    line = trimmed(line);
    const std::size_t start = line.find_first_not_of("0123456789");
    if (start == std::string_view::npos ||
        std::string_view("^*=").find(line[start]) == std::string_view::npos)
        return std::nullopt;
    MiRecord record{line[start], parse_number<std::uint64_t>(line.substr(0, start)).value_or(0)};
    line.remove_prefix(start + 1);
    record.value.name = line.substr(0, line.find(','));
    if (!MiParser(line.substr(record.value.name.size())).read_items(record.value.items, 0))
        return std::nullopt;
    return record;
}

std::string mi_string(std::string_view text)
{
    std::string quoted = "\"";
    for (const unsigned char each : text)
        quoted += each < ' ' || each == '"' || each == '\\' ? fmt::format("\\{:03o}", each)
                                                            : std::string(1, static_cast<char>(each));
    return quoted + '"';
}

void MiClient::send(std::string_view command, Handler on_reply)
{
    ++last_token_;
    if (on_reply)
        awaited_.emplace(last_token_, std::move(on_reply));
    write_(fmt::format("{}{}\n", last_token_, command));
}

void MiClient::after_replies(const std::function<void()> &action)
{
    send("-gdb-show confirm", [action](const MiValue &) { action(); });
}

void MiClient::feed(std::string_view bytes)
{
    unread_ += bytes;
    for (std::size_t end = 0; (end = unread_.find('\n')) != std::string::npos;) {
        const std::optional<MiRecord> record = parse_mi(std::string_view(unread_).substr(0, end));
        unread_.erase(0, end + 1);
        if (record && record->kind != '^')
            on_event_(record->value);
        else if (const auto awaited = awaited_.extract(record ? record->token : 0))
            awaited.mapped()(record->value);
    }
}

} // namespace danbi::debug_client
