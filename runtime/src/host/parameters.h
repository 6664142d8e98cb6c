// Holds the values of a program's parameters: their defaults, overridden by --param. All are kept as text and
// read on demand, because one array may be wanted as several item types.
#pragma once

#include "base/aligned_bytes.h"

#include <danbi/tunables.h>

#include <deque>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace danbi::runtime {

std::span<const danbi_tunable> tunables_of(const danbi_program &program);

// Throws param_value::Fault unless the value is within the tunable's bounds.
void hold_to_bounds(const danbi_tunable &tunable, const std::string &text);

// Everything here throws Error.
class Parameters {
public:
    using Changes = std::map<std::string, std::string>;

    // While this lives, the changes stand in for the values. The arrays that are read meanwhile end with it.
    class Trial {
    public:
        Trial(Parameters &parameters, const Changes &changes);
        ~Trial();
        Trial(const Trial &) = delete;
        Trial &operator=(const Trial &) = delete;

    private:
        Parameters &parameters_;
        const std::size_t arrays_before_;
    };

    Parameters() = default;

    // Both lists hold NAME=VALUE. `base` is the folder that relative paths among the defaults start from.
    Parameters(const danbi_program &program, const std::vector<std::string> &defaults,
               const std::vector<std::string> &overrides, std::string base);

    std::int64_t integer(const std::string &name) const;
    double real(const std::string &name) const;
    bool flag(const std::string &name) const;
    const char *text(const std::string &name) const;
    const char *path(const std::string &name);
    const void *array(const std::string &name, std::string_view type, std::size_t &count);

    bool declares(const std::string &name) const { return values_.contains(name); }
    bool is_changed(const std::string &name) const { return changes_ && changes_->contains(name); }
    const danbi_tunable *tunable(const std::string &name) const; // or null
    void check_bounds(const std::string &name, const std::string &text) const;

    // Says whether path() has returned "-".
    bool names_standard_stream() const { return names_standard_stream_; }
    std::string from_base(const std::string &path) const;

private:
    struct Value {
        std::string type, text;
        bool given = false, overridden = false;
        const danbi_tunable *tunable = nullptr;
    };

    void assign(const std::string &assignment, bool overrides, const danbi_program &program);
    const Value &find(const std::string &name) const;
    const std::string &text_of(const std::string &name) const;

    std::unordered_map<std::string, Value> values_;
    const Changes *changes_ = nullptr;
    std::string base_;
    bool names_standard_stream_ = false;
    std::deque<std::string> paths_;
    std::deque<AlignedBytes> arrays_;
};

} // namespace danbi::runtime
