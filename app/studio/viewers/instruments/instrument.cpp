// Chooses a view's instrument.
#include "app/studio/viewers/instruments/instrument.h"

namespace danbi::studio {

std::unique_ptr<Instrument> make_instrument(ViewSpec spec)
{
    static constexpr std::array makers{
        make_scope,         make_spectrum, make_histogram, make_image,  make_text, make_waterfall,
        make_constellation, make_eye,      make_meter,     make_number, make_xy};
    spec.others.resize(std::min(spec.others.size(), most_queues(spec.kind) - 1));
    return makers.at(static_cast<std::size_t>(spec.kind))(spec);
}

} // namespace danbi::studio
