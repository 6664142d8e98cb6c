#include "languages/python_requests.h"

#include "execution/firing.h"
#include "execution/kernel.h"

#include <bit>
#include <cstring>

namespace danbi::runtime {

namespace {

// Ports are numbered through, inputs first.
const danbi_port_info &numbered_port(const danbi_function &function, std::size_t port)
{
    return port < function.input_count ? function.inputs[port]
                                       : function.outputs[port - function.input_count];
}

class RequestServer {
public:
    RequestServer(PythonChannel &channel, const void *k)
        : channel_(channel),
          request_(channel.request),
          k_(static_cast<const KernelHead *>(k)),
          function_(Context::of(k_->danbi_self).kernel.function),
          port_(static_cast<std::size_t>(request_.port))
    {}

    // These need no answer, so the kernel does not wait for them.
    bool obey()
    {
        using enum FromPython;
        switch (request_.kind) {
        case warn:
            danbi_warn(k_, "%s", request_.text.c_str());
            return true;
        case commit:
            commit_window();
            return true;
        case keep_ticket:
            danbi_port_keep_ticket(handle(port_));
            return true;
        case consume_ticket:
            danbi_port_consume_ticket(handle(port_));
            return true;
        case expect_items:
            danbi_port_expect_items(handle(port_), request_.first);
            return true;
        case set_firings:
            danbi_set_firings(k_, request_.first);
            return true;
        case done_after:
            danbi_done_after(k_, request_.first);
            return true;
        case discard_output:
            danbi_discard_output(k_, request_.text.c_str());
            return true;
        case set_pace:
            danbi_set_pace(k_, std::bit_cast<double>(request_.first));
            return true;
        case can_wait:
            danbi_can_wait(k_);
            return true;
        case count_dropped:
            danbi_count_dropped(k_, request_.first);
            return true;
        case count_filled:
            danbi_count_filled(k_, request_.first);
            return true;
        default:
            return false;
        }
    }

    void answer()
    {
        using enum FromPython;
        channel_.begin(ToPython::answer);
        switch (request_.kind) {
        case reserve:
        case reserve_some:
            reserve_window();
            break;
        case wait_any:
            channel_.add(static_cast<std::uint64_t>(wait_for_any_input()));
            break;
        case wait_fd:
            channel_.add(danbi_firing_wait_fd(k_->danbi_self, request_.descriptor.get(),
                                              static_cast<int>(request_.first), request_.second != 0));
            break;
        case signal_of:
            channel_.add_bytes(danbi_firing_signal(k_->danbi_self, field()), sizeof(danbi_signal));
            break;
        case describe:
            channel_.add(describe_output());
            break;
        case run_state:
            channel_.add(danbi_run_state(k_));
            break;
        case change_is_due:
            channel_.add(danbi_change_is_due(k_) ? 1 : 0);
            break;
        case open_output:
            request_.descriptor = Descriptor(danbi_open_output(k_, request_.text.c_str()));
            channel_.send(Descriptor(std::move(request_.descriptor)).get());
            return;
        case claim_input:
            channel_.add(danbi_claim_input(k_, request_.text.c_str()));
            break;
        case latency: {
            const double seconds = danbi_latency(k_);
            channel_.add_bytes(&seconds, sizeof seconds);
            break;
        }
        default:
            throw Error(exit_failed, "its interpreter sent a message that the runtime does not know");
        }
        channel_.send();
    }

private:
    std::size_t field() const { return numbered_port(function_, port_).field; }

    danbi_port *handle(std::size_t port) const
    {
        return *reinterpret_cast<danbi_port *const *>(reinterpret_cast<const char *>(k_) +
                                                      numbered_port(function_, port).field);
    }

    void reserve_window()
    {
        const std::size_t item_size = numbered_port(function_, port_).item_size;
        std::size_t count = request_.first;
        const void *items =
            request_.kind == FromPython::reserve
                ? danbi_port_reserve_peeking(handle(port_), item_size, request_.first, request_.second)
                : danbi_port_reserve_some(handle(port_), item_size, request_.first, request_.second != 0,
                                          &count);
        if (items)
            channel_.add_window(port_, items, count, item_size);
    }

    void commit_window()
    {
        if (port_ >= function_.input_count)
            channel_.copy_back(port_);
        if (request_.second != 0)
            danbi_port_commit_some(handle(port_), request_.first);
        else
            danbi_port_commit(handle(port_));
    }

    // The text holds the inputs' numbers.
    int wait_for_any_input()
    {
        Reserver &reserver = PortHandle::of(handle(port_)).firing->reserver;
        reserver.watched_inputs.clear();
        for (std::size_t at = 0; at + sizeof(std::uint32_t) <= request_.text.size();
             at += sizeof(std::uint32_t)) {
            std::uint32_t input = 0;
            std::memcpy(&input, request_.text.data() + at, sizeof input);
            reserver.watched_inputs.push_back(&PortHandle::of(handle(input)));
        }
        return reserver.wait_any();
    }

    danbi_status describe_output()
    {
        danbi_signal signal{};
        std::memcpy(&signal, request_.text.data(), std::min(sizeof signal, request_.text.size()));
        return danbi_firing_describe(k_->danbi_self, field(), &signal);
    }

    PythonChannel &channel_;
    PythonRequest &request_;
    const KernelHead *k_;
    const danbi_function &function_;
    std::size_t port_;
};

} // namespace

void serve_python_request(PythonChannel &channel, const void *k)
{
    if (RequestServer server(channel, k); !server.obey())
        server.answer();
}

} // namespace danbi::runtime
