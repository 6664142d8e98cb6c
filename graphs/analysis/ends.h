// Finds the port that a "KERNEL.PORT" names.
#pragma once

#include "graphs/analysis/sheet.h"

namespace danbi::graphs {

enum class Side { input, output, either };

// Valid until the next search, which may add a port to a placeholder.
struct End {
    Card *card = nullptr;
    const ResolvedPort *port = nullptr;
    Pin *pin = nullptr;

    explicit operator bool() const { return pin; }
};

// Reports at `site` why there is none.
End find_end(Sheet &sheet, const PortRef &name, Side side, const Site &site);

// Reports nothing.
End find_end_quietly(Sheet &sheet, const PortRef &name, Side side);

} // namespace danbi::graphs
