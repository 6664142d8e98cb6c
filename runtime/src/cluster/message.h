// What ranks tell each other, as bytes. All ranks run the same program, so plain values go as they are.
#pragma once

#include "execution/event_log.h"
#include "execution/live_values.h"

#include <cstring>
#include <type_traits>

namespace danbi::runtime {

// A message is a sequence of records, each of which starts with a tag.
enum class Tag : std::uint8_t {
    signal,   // A kernel has described an output, or never will.
    init,     // A kernel's init hook has run.
    clock,    // A kernel with a clock has started, or has a new pace.
    ended,    // A kernel has ended, and the record says how.
    items,    // A payload for a queue follows.
    capacity, // A queue's writer gives its capacity.
    credit,   // A queue's reader says how far it has read.
    slots,    // A rank says how many batches it takes at once.
    batch,    // The receiver is to run a batch, whose inputs follow as payloads.
    result,   // A batch has been run, and its outputs follow as payloads.
    change,   // A kernel has met a change of its live parameters.
    control,  // One supervisor sends something to another.
    shutdown, // The sender will send nothing more.
};

// A type that is more than plain bytes lists its fields in an overload of this, for both directions.
void fields_of(auto &message, Resize &resize)
{
    message(resize.from, resize.to, resize.capacity);
}

void fields_of(auto &message, StuckWait &wait)
{
    message(wait.kernel, wait.from, wait.to, wait.wants);
}

void fields_of(auto &message, Event &event)
{
    message(event.kind, event.kernel, event.message, event.resize, event.waits, event.call);
}

void fields_of(auto &message, LiveValue &value)
{
    message(value.param, value.bytes);
}

void fields_of(auto &message, Change &change)
{
    message(change.kernel, change.values);
}

void fields_of(auto &message, AppliedChange &change)
{
    message(change.kernel, change.values, change.position, change.first, change.is_replayed);
}

template <typename Value>
concept IsPlain = std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>;

template <typename Value>
concept IsList = requires(Value list) { list.resize(list.size()); };

template <typename Value>
concept IsOptional = requires(Value value) { value.has_value(); };

class Message {
public:
    template <typename... Values>
    Message &operator()(const Values &...values)
    {
        (put(values), ...);
        return *this;
    }

    std::string bytes;

private:
    template <typename Value>
    void put(const Value &value)
    {
        if constexpr (IsPlain<Value>) {
            bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
        } else if constexpr (IsOptional<Value>) {
            put(value.has_value());
            if (value)
                put(*value);
        } else if constexpr (IsList<Value>) {
            put(value.size());
            if constexpr (IsPlain<typename Value::value_type>)
                bytes.append(reinterpret_cast<const char *>(value.data()), value.size() * sizeof value[0]);
            else
                for (const auto &item : value)
                    put(item);
        } else {
            fields_of(*this, const_cast<Value &>(value));
        }
    }
};

class MessageReader {
public:
    explicit MessageReader(std::string_view bytes) : rest_(bytes) {}

    bool at_end() const { return rest_.empty(); }

    template <typename... Values>
    void operator()(Values &...values)
    {
        (get(values), ...);
    }

    template <typename Value>
    Value next()
    {
        Value value{};
        get(value);
        return value;
    }

private:
    void copy(void *place, std::size_t size)
    {
        rest_.remove_prefix(rest_.copy(static_cast<char *>(place), size));
    }

    template <typename Value>
    void get(Value &value)
    {
        if constexpr (IsPlain<Value>) {
            copy(&value, sizeof value);
        } else if constexpr (IsOptional<Value>) {
            value.reset();
            if (next<bool>())
                get(value.emplace());
        } else if constexpr (IsList<Value>) {
            value.resize(next<std::size_t>());
            if constexpr (IsPlain<typename Value::value_type>)
                copy(value.data(), value.size() * sizeof value[0]);
            else
                for (auto &item : value)
                    get(item);
        } else {
            fields_of(*this, value);
        }
    }

    std::string_view rest_;
};

} // namespace danbi::runtime
