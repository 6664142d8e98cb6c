// Any TOML value, as an immutable tree that is cheap to copy: arrays and tables are shared.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace danbi::graphs {

// A place in a file, counted from 1 in characters. Line 0 stands for "not read from a file".
struct Position {
    int line = 0;
    int column = 0;

    auto operator<=>(const Position &) const = default;
};

// The comments that travel with a key or an item. Each keeps its `#`.
struct Comments {
    std::vector<std::string> above; // "" is a blank line between or after them
    std::string beside;
    std::vector<std::string> below;
};

// How a value stood in its file. Never part of equality.
struct Spelling {
    Position position; // of its key, or of the item itself
    std::string text;  // a number as it was typed, such as 250e6
    Comments comments;
};

struct Entry;

class Value {
public:
    enum class Kind { none, boolean, integer, real, string, date, array, table };

    Value() = default; // none: the key is absent
    Value(bool value) : data_(value) {}
    template <std::integral Integer>
    Value(Integer value) : data_(static_cast<std::int64_t>(value))
    {}
    Value(double value) : data_(value) {}
    Value(std::string value) : data_(std::move(value)) {}
    Value(const char *value) : data_(std::string(value)) {}
    static Value array(std::vector<Value> items);
    static Value table(std::vector<Entry> entries);
    static Value date(std::string text); // means nothing to a graph, but is saved back

    Kind kind() const { return static_cast<Kind>(data_.index()); }
    bool is_none() const { return kind() == Kind::none; }
    bool is_bool() const { return kind() == Kind::boolean; }
    bool is_integer() const { return kind() == Kind::integer; }
    bool is_real() const { return kind() == Kind::real; }
    bool is_number() const { return is_integer() || is_real(); }
    bool is_string() const { return kind() == Kind::string; }
    bool is_array() const { return kind() == Kind::array; }
    bool is_table() const { return kind() == Kind::table; }

    // Each gives false, 0 or nothing for a value of another kind.
    bool boolean() const;
    std::int64_t integer() const;
    double real() const;               // of an integer too
    const std::string &string() const; // of a date too
    const std::vector<Value> &items() const;
    const std::vector<Entry> &entries() const; // in the file's order
    const Value &operator[](std::string_view key) const;

    const Spelling &spelling() const; // empty unless it was read from a file
    Value spelled(Spelling spelling) const;

    // Takes no time for copies of one array. 1 differs from 1.0, and nan equals nan.
    bool operator==(const Value &other) const;

private:
    struct Date {
        std::string text;
    };
    std::variant<std::monostate, bool, std::int64_t, double, std::string, Date,
                 std::shared_ptr<const std::vector<Value>>, std::shared_ptr<const std::vector<Entry>>>
        data_;
    std::shared_ptr<const Spelling> spelling_;
};

struct Entry {
    std::string key;
    Value value;

    bool operator==(const Entry &) const = default;
};

// "a string", "an integer" and so on, for messages.
std::string describe(Value::Kind kind);

} // namespace danbi::graphs
