#include "execution/wake_list.h"

#include "execution/kernel.h"
#include "execution/unit.h"
#include "execution/worker_pool.h"

#include <algorithm>

namespace danbi::runtime {

void WakeList::add(const Kernel &kernel)
{
    if (kernel.is_settled())
        add(*kernel.unit);
    else
        kernel.run.startup.ask_for_settling();
}

void WakeList::add(Unit &unit)
{
    constexpr std::size_t most_kept = 16;
    if (record && std::ranges::find(*record, &unit) == record->end())
        record->push_back(&unit);
    if (std::ranges::find(units_, &unit) != units_.end())
        return;
    if (units_.size() == most_kept)
        flush();
    units_.push_back(&unit);
}

void WakeList::flush()
{
    for (Unit *unit : units_)
        unit->pool.schedule(*unit, &unit->pool == pool ? home : nullptr);
    units_.clear();
}

bool WakeList::remove(const Unit &unit)
{
    return std::erase(units_, &unit) > 0;
}

Unit &WakeList::take_oldest()
{
    Unit &unit = *units_.front();
    units_.erase(units_.begin());
    return unit;
}

} // namespace danbi::runtime
