// Carries clippings through the desktop's clipboard, where any text editor can read and write them too.
#pragma once

#include <QPointF>

#include <optional>
#include <string>

namespace danbi::studio {

class Document;

void copy_to_clipboard(const Document &document);
std::string paste_from_clipboard(Document &document,
                                 std::optional<QPointF> corner); // what went wrong, or empty

} // namespace danbi::studio
