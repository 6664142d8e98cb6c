// Skims TOML's brackets, strings and comments, and decides which value each comment belongs to.
#include "graphs/file/outline.h"

#include "graphs/file/refusal.h"
#include "graphs/model/characters.h"
#include "graphs/model/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace danbi::graphs {

namespace {

class Skimmer {
public:
    explicit Skimmer(std::string_view text) : rest_(text) {}

    Outline run()
    {
        while (!rest_.empty())
            step();
        end_paragraph();
        if (!pending_.empty() && pending_.back().empty())
            pending_.pop_back();
        outline_.last_comments = std::move(pending_);
        return std::move(outline_);
    }

private:
    // The file itself, or an open bracket.
    struct Level {
        bool is_array = false;
        bool wants_value = false; // rather than a key
        std::size_t keys = 0;
        Position last; // of its latest value or header
    };

    void step()
    {
        const char c = rest_.front();
        if (c == '\n')
            return end_line();
        if (is_space(c))
            return skip(1);
        if (c == '#')
            return comment();

        line_has_code_ = line_has_text_ = true;
        if (c == ']' || c == '}')
            close();
        else if (c == ',' || c == '=')
            separator(c);
        else if (levels_.back().wants_value)
            value();
        else if (c == '[')
            header();
        else
            key_or_rest();
    }

    void skip(std::size_t length)
    {
        for (const char c : rest_.substr(0, length)) {
            if (c == '\n')
                at_ = {at_.line + 1, 1};
            else if (!is_continuation(c))
                ++at_.column;
        }
        rest_.remove_prefix(std::min(length, rest_.size()));
    }

    void end_line()
    {
        if (levels_.size() == 1 && !line_has_text_)
            end_paragraph();
        line_has_code_ = line_has_text_ = false;
        dots_ = 0;
        skip(1);
    }

    // Comments that hang right under a statement, with a blank line after them, belong to that statement.
    void end_paragraph()
    {
        if (std::exchange(under_statement_, false))
            hand_over(levels_.front().last, &Comments::below);
        else if (!pending_.empty() && !pending_.back().empty())
            pending_.emplace_back();
    }

    void comment()
    {
        const std::string_view line = rest_.substr(0, rest_.find('\n'));
        const Position owner = levels_.back().last;
        if (line_has_code_ && owner.line && pending_.empty() && outline_.comments[owner].beside.empty())
            outline_.comments[owner].beside = trimmed(line);
        else
            pending_.emplace_back(trimmed(line));
        line_has_text_ = true;
        count(1);
        skip(line.size());
    }

    void hand_over(Position owner, std::vector<std::string> Comments::*side)
    {
        for (std::string &line : std::exchange(pending_, {}))
            (outline_.comments[owner].*side).push_back(std::move(line));
    }

    void begin_item()
    {
        hand_over(at_, &Comments::above);
        levels_.back().last = at_;
        levels_.back().wants_value = false;
        under_statement_ = true;
        dots_ = 0;
    }

    void header()
    {
        begin_item();
        count_table();
        dots_ = 1; // the last key of a header opens a table too
        levels_.back().keys = 0;
        skip(rest_.starts_with("[[") ? 2 : 1);
    }

    void separator(char c)
    {
        levels_.back().wants_value = c == '=' || levels_.back().is_array;
        count(c == '=' ? limits::values_in_a_key - 1 : 0);
        if (c == '=' && ++levels_.back().keys > limits::table_keys)
            refuse(fmt::format("this table passes the limit of {} keys here", limits::table_keys));
        dots_ = 0;
        skip(1);
    }

    void value()
    {
        begin_item();
        const char c = rest_.front();
        if (c == '{')
            count_table();
        else
            count(1);
        if (c == '[' || c == '{') {
            levels_.push_back({.is_array = c == '[', .wants_value = c == '['});
            check_depth(levels_.size() - 1);
            skip(1);
        } else if (c == '"' || c == '\'') {
            skip_string();
        } else {
            const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\n,]}#"));
            outline_.numbers.push_back({at_, word});
            skip_word(word.size());
        }
    }

    void close()
    {
        if (levels_.size() > 1) {
            const Position last = levels_.back().last;
            levels_.pop_back();
            if (last.line)
                hand_over(last, &Comments::below);
            else
                hand_over(levels_.back().last, &Comments::above);
        }
        skip(1);
    }

    void key_or_rest()
    {
        const char c = rest_.front();
        if (c == '.') {
            count(limits::values_in_a_key);
            check_depth(++dots_);
        }
        if (c == '"' || c == '\'')
            return skip_string();
        skip_word(
            std::max<std::size_t>(std::ranges::find_if_not(rest_, is_name_character) - rest_.begin(), 1));
    }

    void skip_word(std::size_t length, std::size_t quotes = 0)
    {
        if (length > limits::string_bytes + quotes)
            refuse(fmt::format("this text is longer than the limit of {} MiB", limits::string_bytes >> 20));
        skip(length);
    }

    void skip_string()
    {
        const char quote = rest_.front();
        const std::string fence(rest_.starts_with(std::string(3, quote)) ? 3 : 1, quote);
        skip_word(string_length(fence), 2 * fence.size());
    }

    std::size_t string_length(std::string_view fence) const
    {
        const char quote = fence.front();
        for (std::size_t i = fence.size(); i < rest_.size(); ++i) {
            if (rest_[i] == '\\' && quote == '"')
                ++i;
            else if (rest_[i] == quote && rest_.substr(i).starts_with(fence))
                return fence.size() == 1 ? i + 1 : std::min(rest_.find_first_not_of(quote, i), rest_.size());
            else if (rest_[i] == '\n' && fence.size() == 1)
                return i;
        }
        return rest_.size();
    }

    [[noreturn]] void refuse(std::string message) const { throw Refusal{std::move(message), at_}; }

    void check_depth(std::size_t depth) const
    {
        if (depth > limits::value_depth)
            refuse(fmt::format("this is nested deeper than the limit of {}", limits::value_depth));
    }

    void check_count(std::size_t count, std::size_t limit, std::string_view what) const
    {
        if (count > limit)
            refuse(fmt::format("the file passes the limit of {} {} here; keep a large buffer in a raw file, "
                               "named by its `file`",
                               limit, what));
    }

    void count(std::size_t weight) { check_count(outline_.values += weight, limits::file_values, "values"); }

    void count_table()
    {
        count(limits::values_in_a_key);
        check_count(++tables_, limits::file_tables, "tables");
    }

    std::string_view rest_;
    Position at_{1, 1};
    std::vector<Level> levels_{1};
    std::vector<std::string> pending_; // comments that wait for their owner
    bool line_has_code_ = false;
    bool line_has_text_ = false;
    bool under_statement_ = false;
    std::size_t dots_ = 0;
    std::size_t tables_ = 0;
    Outline outline_;
};

} // namespace

Outline outline_of(std::string_view text)
{
    return Skimmer(text).run();
}

} // namespace danbi::graphs
