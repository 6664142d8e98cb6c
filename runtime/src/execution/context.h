// What kernel code gets as `k`: a private copy of its struct, and behind it the calls that every form of
// kernel may make. Firings that run side by side each have their own.
#pragma once

#include "base/aligned_bytes.h"

#include <danbi/kernel.h>

#include <memory>
#include <string>
#include <vector>

struct danbi_firing {};

namespace danbi::runtime {

struct CallRecord;
struct CallWindow;
class Kernel;
class TrackedCall;
class Worker;

enum class Job { none, init, fire, finish, check, change };

class Context : public danbi_firing {
public:
    explicit Context(Kernel &kernel);
    virtual ~Context();
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;

    static Context &of(danbi_firing *firing) { return *static_cast<Context *>(firing); }

    void *fields() const { return fields_.data(); }

    template <typename Value>
    void set_field(std::size_t offset, Value value)
    {
        std::memcpy(fields_.data() + offset, static_cast<const void *>(&value), sizeof(Value));
    }

    template <typename Value>
    Value field(std::size_t offset) const
    {
        Value value;
        std::memcpy(static_cast<void *>(&value), fields_.data() + offset, sizeof(Value));
        return value;
    }

    // Says which firings the present call makes, and adds its open windows. The call must stand still.
    virtual void describe_call(CallRecord &record, std::vector<CallWindow> &windows) const;

    // Runs the init or finish hook, if there is one.
    danbi_status call_hook(Job hook);

    // Fails the run unless kernel code returned DANBI_OK, DANBI_DONE or a failure that it has explained.
    void check(danbi_status status);
    danbi_status fail(const std::string &message);

    void *scratch(std::size_t bytes, void (*release)(void *));
    void release_scratch();

    // This version blocks the thread, and serves code that is not on a fiber.
    virtual bool wait_for_descriptor(int descriptor, short events, bool draining);

    Kernel &kernel;
    Job job = Job::none;
    std::string refusal;                        // A check of a change has failed with this message.
    const Worker *last_worker = nullptr;        // This worker's cache may still hold the scratch.
    const std::unique_ptr<TrackedCall> tracked; // It is null unless the run has --debug.

protected:
    void copy_fields();
    static bool is_ready(int descriptor, short events, int timeout_ms);
    bool gives_up_waiting(bool draining) const;

private:
    AlignedBytes fields_;
    AlignedBytes scratch_;
    void (*release_)(void *) = nullptr;
};

} // namespace danbi::runtime
