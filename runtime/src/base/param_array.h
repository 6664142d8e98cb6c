// Reads an array parameter as people paste it: from a graph file, a spreadsheet, Python, NumPy or MATLAB.
// Like param_value.h, it is compiled by both the validator and the running program.
#pragma once

#include "param_value.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace danbi::param_value {

// One item as it is written. Only a complex one has an imaginary part, without its j.
struct Written {
    std::string real, imaginary;
    // This holds the commas, blanks, semicolons and brackets before the item, and = for a name.
    std::string gap;
    std::size_t depth = 0;
};

class ArrayScanner {
public:
    explicit ArrayScanner(std::string_view pasted) : text_(pasted)
    {
        // Text from a typeset page brings two kinds of no-break space, a byte order mark and a minus sign.
        for (const auto &[typeset, plain] : {std::pair<std::string_view, std::string_view>{"\u00a0", "  "},
                                             {"\u202f", "   "},
                                             {"\ufeff", "   "},
                                             {"\u2212", "  -"},
                                             {"\u2026", "..."}})
            for (std::size_t at = 0; (at = text_.find(typeset, at)) != text_.npos;)
                text_.replace(at, typeset.size(), plain);
        if (text_.find("...") != text_.npos)
            throw Fault(
                "has '...' in place of some items, as NumPy shortens a long array; print array.tolist()");
    }

    std::vector<Written> items() &&
    {
        while (next_ < text_.size()) {
            if (separators.find(text_[next_]) != separators.npos)
                take_separator();
            else
                take_word();
        }
        if (!closers_.empty())
            throw Fault(std::string("lacks a '") + closers_.back() + "'; is a part of it missing?");
        return std::move(items_);
    }

private:
    static constexpr std::string_view separators = " \t\r\n,;[](){}", openers = "[({", closers = "])}";

    // Only calls that just hold their items are accepted. Others, such as range(3), would mean something
    // else.
    static bool is_wrapper(std::string_view name)
    {
        name.remove_prefix(name.rfind('.') + 1);
        name = name.substr(0, name.find_first_of("123456789"));
        for (const std::string_view known :
             {"array", "asarray", "matrix", "tensor", "int", "uint", "float", "double", "single"})
            if (name == known)
                return true;
        return false;
    }

    bool lacks_item() const
    {
        const std::string_view before = trimmed(gap_);
        return before.empty() ? items_.empty() : std::string_view(",[({").find(before.back()) != before.npos;
    }

    void take_separator()
    {
        const char mark = text_[next_++];
        if (const std::size_t kind = openers.find(mark); kind != openers.npos) {
            closers_ += closers[kind];
        } else if (closers.find(mark) != closers.npos) {
            if (!closers_.ends_with(mark))
                throw Fault(std::string("has a '") + mark + "' that closes nothing");
            closers_.pop_back();
        } else if (mark == ',' && lacks_item()) {
            throw Fault("lacks a number before one of its commas");
        }
        gap_ += mark;
    }

    std::string word()
    {
        const std::size_t start =
            std::exchange(next_, std::min(text_.find_first_of(separators, next_), text_.size()));
        return text_.substr(start, next_ - start);
    }

    void take_word()
    {
        std::string term = word();
        const bool is_called = text_.compare(next_, 1, "(") == 0;
        if (is_called && (is_wrapper(term) || term.ends_with("complex64") || term.ends_with("complex128"))) {
            gap_ += '=';
            return;
        }
        if (is_called && !term.starts_with("shape="))
            throw Fault("takes numbers, and cannot call '" + term + "'");
        if (term.starts_with("dtype=") || term.starts_with("shape=")) {
            next_ = is_called ? std::min(text_.find(')', next_), text_.size() - 1) + 1 : next_;
            gap_ += '=';
            return;
        }
        // MATLAB prints 1 + 2i.
        const bool is_lone_sign = term == "+" || term == "-";
        if (is_lone_sign) {
            next_ = std::min(text_.find_first_not_of(' ', next_), text_.size());
            term += word();
        }
        if (term.size() > 1 && std::string_view("ijJ").find(term.back()) != term.npos)
            add_complex(term.substr(0, term.size() - 1), is_lone_sign);
        else if (gap_.ends_with('(') && !gap_.ends_with("=(") && text_.compare(next_, 1, ")") == 0)
            throw Fault("has '(" + term + ")', which a spreadsheet writes for -" + term +
                        "; take out the parentheses");
        else
            add(is_lone_sign ? term.insert(1, " ") : term, "");
    }

    void add_complex(const std::string &term, bool is_lone_sign)
    {
        std::size_t sign = term.find_last_of("+-");
        while (sign != term.npos && sign > 0 && (term[sign - 1] == 'e' || term[sign - 1] == 'E'))
            sign = term.find_last_of("+-", sign - 1);
        if (sign != term.npos && sign > 0)
            return add(term.substr(0, sign), term.substr(sign));
        if (sign == term.npos || items_.empty() || !items_.back().imaginary.empty() ||
            gap_.find_first_not_of(' ') != gap_.npos)
            return add("0", term);
        // NumPy pads a real part with blanks, and always gives it a point, unless it is nan or inf.
        if (!is_lone_sign && items_.back().real.find_first_of(".n") == std::string::npos)
            throw Fault("has '" + items_.back().real + gap_ + term +
                        "j', which may be one item or two; take out the blank, or put a comma there");
        items_.back().imaginary = term;
        gap_.clear();
    }

    void add(std::string real, std::string imaginary)
    {
        items_.push_back({std::move(real), std::move(imaginary), std::exchange(gap_, {}), closers_.size()});
    }

    std::string text_, gap_, closers_;
    std::size_t next_ = 0;
    std::vector<Written> items_;
};

inline bool holds_only(std::string_view text, std::string_view characters)
{
    return text.find_first_not_of(characters) == text.npos;
}

// Returns whether `left`,`right` reads as one number with a decimal comma, such as 0,5 or 1.234,5.
inline bool could_be_one_number(std::string_view left, std::string_view right)
{
    for (std::size_t point = 0; (point = left.rfind('.')) != left.npos; left = left.substr(0, point))
        if (left.size() - point != 4 || left.starts_with('0') || left.starts_with("-0"))
            return false;
    return holds_only(left, "+-0123456789") && holds_only(right, "+-0123456789eE") && right[0] != '-' &&
           right[0] != '+';
}

// Commas may part items or be decimal commas. They part items if nothing else does, if brackets part the
// rest, or if some comma between two digits cannot be a decimal one.
inline void refuse_decimal_commas(const std::vector<Written> &items, bool is_real, bool is_complex)
{
    const auto refuse = [&](std::size_t at) {
        throw Fault(
            "has '" + items[at - 1].real + ',' + items[at].real +
            "', which may be one number or two; write a decimal point for a decimal comma, or put a blank "
            "after a comma between two items");
    };
    std::size_t first = 0, suspects = 0;
    bool is_parted_by_commas = false, is_parted_otherwise = false, has_spaced_comma = false;
    for (std::size_t i = 1; i < items.size(); ++i) {
        const std::string &left = items[i - 1].real, &right = items[i].real, &gap = items[i].gap;
        if (gap != ",") {
            is_parted_otherwise |= holds_only(gap, " \t\r\n;");
            has_spaced_comma |= holds_only(gap, " \t\r\n,");
        } else if ((i > 1 && items[i - 1].gap == ",") || !could_be_one_number(left, right)) {
            is_parted_by_commas = true;
        } else {
            first = suspects++ == 0 ? i : first;
        }
        const auto is_padded = [](const std::string &word) {
            return word.size() > 1 && word[0] == '0' && holds_only(word, "0123456789");
        };
        if (gap == "," && is_padded(right) && left.size() != right.size() && could_be_one_number(left, right))
            refuse(i); // Examples are 0,05 and 1,000.
    }
    // In brackets, commas alone make a list of Python, however it is spaced or wrapped.
    const bool is_all_pairs =
        has_spaced_comma && !is_complex && 2 * suspects == items.size() && items[0].depth == 0;
    if (is_real && suspects > 0 && !is_parted_by_commas && (is_parted_otherwise || is_all_pairs))
        refuse(first);
}

template <typename Part>
Part array_part(const std::string &text)
{
    if constexpr (std::is_integral_v<Part>) {
        // NumPy prints whole numbers as 1. or 1.e+03 if their array holds floats.
        if (holds_only(text, "+-0123456789.eE") && text.find('.') != text.npos)
            if (const auto real = number<double>(text); real == std::trunc(real) && std::abs(real) < 0x1p53)
                return array_part<Part>(std::to_string(static_cast<std::int64_t>(real)));
        const auto whole =
            number<std::conditional_t<std::is_signed_v<Part>, std::int64_t, std::uint64_t>>(text);
        if (std::in_range<Part>(whole))
            return static_cast<Part>(whole);
    } else {
        // Read as a float, a number that is too small to be normal would be out of range for g++ 12.
        const auto real = number<double>(text);
        if (std::isfinite(static_cast<Part>(real)) || !std::isfinite(real))
            return static_cast<Part>(real);
    }
    throw Fault("cannot take " + text + ", which is out of range");
}

// Returns the items, or for a complex array the real and the imaginary part of each.
template <typename Part>
std::vector<Part> array(std::string_view text, bool is_complex)
{
    const std::vector<Written> items = ArrayScanner(text).items();
    refuse_decimal_commas(items, !std::is_integral_v<Part>, is_complex);
    const auto imaginary =
        std::ranges::find_if(items, [](const Written &item) { return !item.imaginary.empty(); });
    if (imaginary != items.end() && !is_complex)
        throw Fault("takes real numbers, not '" + imaginary->imaginary + "j'");
    std::size_t deepest = 0;
    for (const Written &item : items)
        deepest = std::max(deepest, item.depth);

    // Without a j, a complex item is two numbers, or as in [1, [2, 3]] one number outside the pairs.
    std::vector<Part> parts;
    for (const Written &item : items) {
        parts.push_back(array_part<Part>(item.real));
        if (is_complex && (imaginary != items.end() || item.depth < deepest))
            parts.push_back(item.imaginary.empty() ? 0 : array_part<Part>(item.imaginary));
    }
    if (is_complex && parts.size() % 2 != 0)
        throw Fault("takes items such as 1+2j, or pairs of a real and an imaginary part, not an odd count of "
                    "numbers");
    return parts;
}

// Calls `use` with the array as a vector of the parts of `type`, such as "cf32[]". Returns false for an
// unknown type.
template <typename Use>
bool with_array(std::string_view text, std::string_view type, bool is_complex, const Use &use)
{
    type.remove_prefix(type.starts_with('c') ? 1 : 0);
    const auto is = [&]<typename Part>(std::string_view name, Part) {
        if (type == name)
            use(array<Part>(text, is_complex));
        return type == name;
    };
    return is("i8[]", std::int8_t{}) || is("u8[]", std::uint8_t{}) || is("i16[]", std::int16_t{}) ||
           is("u16[]", std::uint16_t{}) || is("i32[]", std::int32_t{}) || is("u32[]", std::uint32_t{}) ||
           is("i64[]", std::int64_t{}) || is("u64[]", std::uint64_t{}) || is("f32[]", float{}) ||
           is("f64[]", double{});
}

} // namespace danbi::param_value
