#include "cluster/change_news.h"

#include "cluster/proxy_kernel.h"

namespace danbi::runtime {

void ChangeNews::send()
{
    for (const AppliedChange &change : run_.changes_to_send.take()) {
        if (run_.kernels[change.kernel]->offloads)
            messenger_.broadcast(Tag::change, change);
        else
            messenger_.message_to(0)(Tag::change, change);
    }
}

void ChangeNews::read(MessageReader &message)
{
    const auto change = message.next<AppliedChange>();
    if (auto &kernel = static_cast<ProxyKernel &>(*run_.kernels[change.kernel]); kernel.offloads)
        kernel.follow(change, wakes_);
    if (run_.settings.part->is_first()) {
        run_.changes_to_record.add(change);
        run_.doorbell.ring();
    }
}

} // namespace danbi::runtime
