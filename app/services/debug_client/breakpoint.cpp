#include "app/services/debug_client/breakpoint.h"

#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/targets.h"
#include "graphs/model/item_layout.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

namespace danbi::debug_client {
namespace {

using enum graphs::NumberType::Kind;

constexpr std::string_view signs = "<>=!";
constexpr std::array<std::string_view, 6> comparisons{"<", "<=", "==", "!=", ">=", ">"};

// Rounded as the item's own type rounds it, so that `value == 0.1` can hold for an f32.
std::string real_operand(std::string_view text, const graphs::NumberType &type)
{
    const std::string_view digits = text.substr(text.starts_with('+'));
    const std::optional<double> value = type.size == sizeof(float)
                                            ? std::optional<double>(parse_number<float>(digits))
                                            : parse_number<double>(digits);
    if (!value)
        throw CommandError(fmt::format("expected a number that fits in {}, not '{}'", type.name, text));
    if (std::isnan(*value))
        throw CommandError("no number is less than, equal to or greater than nan");
    return fmt::format("{}", *value);
}

std::string integer_operand(std::string_view text, const graphs::NumberType &type)
{
    const bool is_negative = text.starts_with('-');
    const std::string_view digits = text.substr(is_negative || text.starts_with('+'));
    std::optional<std::uint64_t> size = digits.starts_with("0x")
                                            ? parse_number<std::uint64_t>(digits.substr(2), 16)
                                            : parse_number<std::uint64_t>(digits);
    if (digits.size() == 3 && digits.front() == '\'' && digits.back() == '\'')
        size = static_cast<unsigned char>(digits[1]);

    const bool is_signed = type.kind == signed_integer;
    const std::uint64_t highest = UINT64_MAX >> (64 - 8 * type.size + is_signed);
    const std::uint64_t lowest = is_signed ? highest + 1 : 0;
    if (!size || *size > (is_negative ? lowest : highest))
        throw CommandError(fmt::format("expected a whole number from {}{} to {} for {}, not '{}'",
                                       is_signed ? "-" : "", lowest, highest, type.name, text));
    return fmt::format("{}{}", is_negative && *size > 0 ? "-" : "", *size);
}

std::string time_operand(std::string_view text)
{
    const std::optional<std::int64_t> time = graphs::parse_time(text);
    if (!time)
        throw CommandError(fmt::format("expected a time such as 2024-05-01T12:30:00Z, not '{}'", text));
    return std::to_string(*time);
}

using graphs::ItemMember;

// Removes "[N]" from the start of `rest`.
std::size_t take_index(std::string_view &rest, const ItemMember &array)
{
    const std::size_t end = rest.find(']');
    if (!rest.starts_with('[') || end == std::string_view::npos)
        throw CommandError(fmt::format("'{0}' is an array; choose an element, such as {0}[0]", array.name));
    const std::uint64_t index = to_count(trimmed(rest.substr(1, end - 1)), "an index");
    if (std::cmp_greater_equal(index, *array.count))
        throw CommandError(fmt::format("'{}' has the elements 0 to {}", array.name, *array.count - 1));
    rest.remove_prefix(end + 1);
    return index;
}

// Finds the number in an item that a user has named. The name may start with "value.".
graphs::Column find_column(std::string_view type, graphs::Records records, std::string_view name)
{
    graphs::Column column;
    std::string inner(type);
    std::vector<ItemMember> members = graphs::members_of(type, records);
    std::string_view rest = name;
    // `value` is the item itself, unless it has a field of that name.
    if (!graphs::find_name(members, "value") && (rest == "value" || rest.starts_with("value.")))
        rest.remove_prefix(std::min(rest.size(), std::strlen("value.")));

    while (!rest.empty()) {
        const std::string_view field = rest.substr(0, rest.find_first_of(".["));
        const ItemMember *member = graphs::find_name(members, field);
        if (members.empty())
            throw CommandError(fmt::format("'{0}' is a plain {1}, which has no '{2}'; compare '{0}' itself",
                                           column.name.empty() ? "value" : column.name, inner, rest));
        if (!member)
            throw CommandError(fmt::format("'{}' has no field '{}'; it has {}", inner, field,
                                           graphs::listed(graphs::names_in(members))));
        rest.remove_prefix(field.size());
        const bool is_text = graphs::find_field_type(member->type, records) == &graphs::text_type;
        if (is_text && !rest.starts_with('['))
            throw CommandError(fmt::format(
                "'{0}' is text, of which a condition can compare one byte, as in {0}[0] == 'a'", field));
        if (!member->count && rest.starts_with('['))
            throw CommandError(fmt::format("'{}' is not an array", field));
        const std::size_t index = member->count ? take_index(rest, *member) : 0;
        column.name = member->path_in(column.name, index);
        column.offset += member->offset + index * member->size;
        inner = member->type;
        members = graphs::members_of(inner, records);
        if (rest.starts_with('.') && rest.size() > 1)
            rest.remove_prefix(1);
        else
            expect_end(rest);
    }
    if (!members.empty())
        throw CommandError(fmt::format("a {} is not one number; choose a part of it, such as {}{}{}", inner,
                                       column.name, column.name.empty() ? "" : ".",
                                       graphs::columns_of(inner, records, 1).at(0).name));
    column.type = graphs::find_field_type(inner, records);
    if (!column.type)
        throw CommandError(fmt::format("the type '{}' is not known", inner));
    if (column.name.empty())
        column.name = "value";
    return column;
}

// Reads a condition by recursive descent, with C's precedence, and writes it in two ways: tidied for the
// user, and in postfix order for the run.
class ConditionReader {
public:
    ConditionReader(const graphs::Plan &plan, const graphs::PlanQueue &queue, std::string_view condition)
        : plan_(plan), queue_(queue), rest_(condition)
    {}

    Breakpoint read()
    {
        read_any();
        if (take(")"))
            throw CommandError("a ) has no ( before it");
        expect_joint();
        return {queue_.to.text(), "if " + text_, "item " + queue_.to.text() + wire_};
    }

private:
    static constexpr int most_parts = 48; // These fit in one command of the protocol.

    bool take(std::string_view sign)
    {
        rest_ = trimmed(rest_);
        const bool is_next = rest_.starts_with(sign);
        rest_.remove_prefix(is_next ? sign.size() : 0);
        return is_next;
    }

    void expect_joint() const
    {
        if (!trimmed(rest_).empty())
            throw CommandError(fmt::format("expected && or ||, not '{}'", trimmed(rest_)));
    }

    void read_joined(std::string_view sign, void (ConditionReader::*read_part)())
    {
        (this->*read_part)();
        while (take(sign)) {
            text_ += fmt::format(" {} ", sign);
            (this->*read_part)();
            wire_ += fmt::format(" {}", sign);
        }
    }

    void read_any() { read_joined("||", &ConditionReader::read_all); }
    void read_all() { read_joined("&&", &ConditionReader::read_one); }

    void read_one()
    {
        if (++parts_ > most_parts)
            throw CommandError(
                fmt::format("a condition has at most {} comparisons and brackets", most_parts));
        if (!take("("))
            return read_comparison();
        text_ += '(';
        read_any();
        if (!take(")")) {
            expect_joint();
            throw CommandError("a ( has no ) after it");
        }
        text_ += ')';
    }

    // A comparison ends at the next sign that joins or groups, unless that is a character such as '&'.
    std::string_view take_comparison()
    {
        std::size_t end = 0;
        while (end < rest_.size() && std::string_view("&|()").find(rest_[end]) == std::string_view::npos)
            end += rest_[end] == '\'' && end + 2 < rest_.size() && rest_[end + 2] == '\'' ? 3 : 1;
        return std::exchange(rest_, rest_.substr(end)).substr(0, end);
    }

    void read_comparison()
    {
        const std::string_view whole = take_comparison();
        const std::size_t start = std::min(whole.find_first_of(signs), whole.size());
        const std::size_t end = std::min(whole.find_first_not_of(signs, start), whole.size());
        const std::string_view field = trimmed(whole.substr(0, start));
        const std::string_view comparison = whole.substr(start, end - start);
        const std::string_view operand = trimmed(whole.substr(end));
        if (field.empty() || operand.empty())
            throw CommandError(fmt::format("expected a condition such as {} > 3",
                                           graphs::columns_of(queue_.type, plan_.records, 1).at(0).name));
        if (std::ranges::count(comparisons, comparison) == 0)
            throw CommandError(fmt::format("expected <, <=, ==, !=, >= or >, not '{}'", comparison));
        if (!operand.starts_with('\'') && operand.find_first_of(signs) != std::string_view::npos)
            throw CommandError(fmt::format("join the comparisons in '{}' with && or ||", trimmed(whole)));

        const graphs::Column column = find_column(queue_.type, plan_.records, field);
        // The run knows only numbers.
        const bool is_time = column.type == &graphs::time_type;
        const graphs::NumberType &type =
            column.is_number() ? *column.type : *graphs::find_number_type(is_time ? "i64" : "u8");
        text_ += fmt::format("{} {} {}", column.name, comparison, operand);
        wire_ += fmt::format(" {} {} {} {}", column.offset, type.name, comparison,
                             is_time             ? time_operand(operand)
                             : type.kind == real ? real_operand(operand, type)
                                                 : integer_operand(operand, type));
    }

    const graphs::Plan &plan_;
    const graphs::PlanQueue &queue_;
    std::string_view rest_;
    std::string text_, wire_;
    int parts_ = 0;
};

} // namespace

Breakpoint parse_breakpoint(const graphs::Plan &plan, std::string_view text)
{
    const std::string_view target = take_word(text);
    const std::string_view trigger = text;
    const std::string_view kind = take_word(text);
    if (kind == "firing") {
        const std::string &kernel = find_kernel(plan, target).name;
        const std::uint64_t number = to_count(text, "a firing's number, counted from 0");
        return {kernel, fmt::format("firing {}", number), fmt::format("firing {} {}", kernel, number)};
    }
    if ((kind == "full" || kind == "empty") && text.empty()) {
        const std::string input = find_queue(plan, target).to.text();
        return {input, std::string(kind), fmt::format("{} {}", kind, input)};
    }
    const bool has_if = kind == "if" || kind.starts_with("if(");
    if (has_if || trigger.find_first_of(signs) != std::string_view::npos)
        return ConditionReader(plan, find_queue(plan, target), trigger.substr(has_if ? 2 : 0)).read();
    throw CommandError("expected KERNEL firing N, QUEUE full, QUEUE empty or QUEUE if CONDITION");
}

} // namespace danbi::debug_client
