// The edits that menus and panels share. Each is one undo step.
#pragma once

#include "app/studio/document/card.h"
#include "app/studio/document/document.h"

namespace danbi::studio {

// Why it cannot be so named, or empty on success. Takes any element that has a name. A kernel whose C file
// exists keeps its function and its file.
std::string rename(Document &document, ElementId id, const std::string &name, const QString &merge_key = {});

void remove(Document &document, std::vector<ElementId> ids);

// Adds a port like the kernel's others, with a rate if it is a block kernel. Returns the port's id.
ElementId add_port(Document &document, ElementId kernel, Side side);
graphs::Port &append_port(graphs::Kernel &kernel, Side side);
inline constexpr std::string_view default_item_type = "f32";

// The problem must have a fix, and be a copy, since the edit replaces the document's problems.
void apply_fix(Document &document, const graphs::Problem &problem);

// Sets the capacity of the queue that a run calls `to`, such as "band/low.in". False if this document does
// not draw that queue.
bool apply_capacity(Document &document, const std::string &to, std::uint64_t capacity);

// Whether the kernel is the user's own and its C file exists.
bool has_code(const Document &document, ElementId kernel);

// Moves the selected kernels into the new file NAME.danbi beside the document, and selects the kernel that
// takes their place. Returns why it cannot, or empty on success. Undo leaves the file.
std::string make_subgraph(Document &document, const std::string &name);
std::string subgraph_name_fault(const Document &document, const std::string &name);

} // namespace danbi::studio
