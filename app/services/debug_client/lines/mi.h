// gdb's machine interface: commands with their replies, and the events that gdb sends by itself. The caller
// owns the process and moves the bytes, so nothing here waits.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace danbi::debug_client {

// A text, a tuple or a list. A whole reply or event is named after its class, such as "done" or "stopped".
struct MiValue {
    std::string name, text;
    std::vector<MiValue> items;

    const MiValue &operator[](std::string_view field) const; // an empty value if there is none
    int number() const;                                      // 0 if the text is none
    bool is_error() const { return name == "error"; }
};

struct MiRecord {
    char kind = 0; // '^' starts a reply, and '*' or '=' an event
    std::uint64_t token = 0;
    MiValue value;
};

// Gives nothing for gdb's prompt, for its text for people, and for a malformed line.
std::optional<MiRecord> parse_mi(std::string_view line);

// Gives the text as one argument of a command.
std::string mi_string(std::string_view text);

class MiClient {
public:
    using Handler = std::function<void(const MiValue &)>;

    MiClient(std::function<void(std::string_view)> write, Handler on_event)
        : write_(std::move(write)), on_event_(std::move(on_event))
    {}

    // gdb replies in the order of the commands.
    void send(std::string_view command, Handler on_reply = {});
    void after_replies(const std::function<void()> &action); // to all that has been sent so far

    void feed(std::string_view bytes); // from gdb's standard output, cut anywhere

private:
    std::function<void(std::string_view)> write_;
    Handler on_event_;
    std::map<std::uint64_t, Handler> awaited_;
    std::uint64_t last_token_ = 0;
    std::string unread_;
};

} // namespace danbi::debug_client
