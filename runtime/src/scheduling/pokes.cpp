#include "scheduling/pokes.h"

#include "kernels/kernel.h"
#include "scheduling/crew.h"
#include "scheduling/unit.h"

#include <algorithm>

namespace danbi::runtime {

void Pokes::add(const Kernel &kernel)
{
    add(*kernel.unit);
}

void Pokes::add(Unit &unit)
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

void Pokes::flush()
{
    for (Unit *unit : units_)
        unit->crew.announce(*unit);
    units_.clear();
}

bool Pokes::remove(const Unit &unit)
{
    return std::erase(units_, &unit) > 0;
}

Unit &Pokes::take_oldest()
{
    Unit &unit = *units_.front();
    units_.erase(units_.begin());
    return unit;
}

} // namespace danbi::runtime
