// For files and the database, which must not hold up the window.
#pragma once

#include <functional>

class QObject;

namespace danbi::studio {

using Sequel = std::function<void()>;

// Runs `work` on another thread, then what it returns on this one, unless `context` has gone by then.
void in_background(QObject &context, const std::function<Sequel()> &work);

} // namespace danbi::studio
