// Holds the values of a program's parameters: their defaults, overridden by --param. All are kept as text and
// read on demand, because one array may be wanted as several item types.
#pragma once

#include "base/aligned_bytes.h"

#include <danbi/program.h>

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

namespace danbi::runtime {

// Everything here throws Error.
class Parameters {
public:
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

    // Says whether path() has returned "-".
    bool names_standard_stream() const { return names_standard_stream_; }
    std::string from_base(const std::string &path) const;

private:
    struct Value {
        std::string type, text;
        bool given = false, overridden = false;
    };

    void assign(const std::string &assignment, bool overrides, const danbi_program &program);
    const Value &find(const std::string &name) const;

    std::unordered_map<std::string, Value> values_;
    std::string base_;
    bool names_standard_stream_ = false;
    std::deque<std::string> paths_;
    std::deque<AlignedBytes> arrays_;
};

} // namespace danbi::runtime
