// Every call of a run, by thread, in a tree whose inner nodes sum the time per kernel. A picture of any span
// then reads about as many nodes as it has pixels, and old calls can be given up while their sums stay.
#pragma once

#include "app/services/launch/protocol.h"

#include <functional>
#include <map>

namespace danbi::studio {

using Nanos = std::int64_t; // since the first firing

struct Span {
    Nanos from = 0;
    Nanos to = 0;

    Nanos length() const { return to - from; }
    bool overlaps(Span other) const { return from < other.to && other.from < to; }
    bool operator==(const Span &) const = default;
};

inline Span span_of(const launch::Call &call)
{
    return {Nanos(call.start), Nanos(call.start) + call.duration};
}

inline double in_seconds(Nanos time)
{
    return double(time) / 1e9;
}

// Calls that follow each other on one thread. It holds calls, or groups, or after a clearing neither.
struct CallGroup {
    struct Share {
        std::uint32_t kernel = 0; // or Call::stall
        Nanos time = 0;
    };

    Span span;
    std::uint64_t count = 0;
    int height = 0;
    std::vector<Share> shares; // by kernel
    std::vector<CallGroup> groups;
    std::vector<launch::Call> calls;

    bool is_summary() const { return groups.empty() && calls.empty(); }
};

class CallStore {
public:
    static constexpr std::size_t usual_limit = std::size_t{256} << 20; // about 11 million calls

    explicit CallStore(std::size_t threads = 0, std::size_t byte_limit = usual_limit);

    void add(const launch::Calls &message);

    std::size_t threads() const { return threads_.size(); }
    const std::vector<CallGroup> &groups(std::size_t thread) const
    {
        return threads_[thread];
    } // in time order
    Span span() const { return span_; }
    std::size_t bytes() const { return bytes_; }

    std::uint64_t count() const { return count_; }
    std::uint64_t missed() const { return dropped_ + unusable_; } // not among count()
    std::uint64_t summarised() const { return summarised_; }      // of count(), those kept only as sums

    // The last call that starts by `time`, and the first that starts after it.
    std::optional<launch::Call> last_by(std::size_t thread, Nanos time) const;
    std::optional<launch::Call> first_after(std::size_t thread, Nanos time) const;
    // Adds the time that each kernel, and Call::stall, had within `span`.
    void sum(std::size_t thread, Span span, std::map<std::uint32_t, Nanos> &times) const;
    // The calls that are kept and reach into `span`.
    void visit(std::size_t thread, Span span, const std::function<void(const launch::Call &)> &visitor) const;

private:
    void append(std::vector<CallGroup> &roots, const launch::Call &call);
    void join_full_groups(std::vector<CallGroup> &roots);
    void make_room();
    void summarise(CallGroup &group, Nanos before, Nanos longest);
    void release(CallGroup &group);

    std::vector<std::vector<CallGroup>> threads_; // the roots of each, lower towards the end
    std::size_t byte_limit_;
    std::size_t bytes_ = 0;
    Span span_;
    Nanos cleared_until_ = 0;
    std::uint64_t count_ = 0, dropped_ = 0, unusable_ = 0, summarised_ = 0;
};

} // namespace danbi::studio
