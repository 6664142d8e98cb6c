// `danbi-studio --draw`, which `danbi draw` starts for its pictures.
#pragma once

#include <QString>

namespace danbi::studio {

struct DrawRequest {
    QString graph;
    QString output;
    QString stats; // may be empty
    QString theme;
};

// Returns why there is no picture, or an empty string.
QString draw(const DrawRequest &request);

} // namespace danbi::studio
