// Brings a folder up to date with an export, without losing anything that its user wrote.
#pragma once

#include "codegen/export.h"

#include <map>
#include <variant>

namespace danbi::codegen {

// By path inside the export: the file's text, or the file to copy.
using ExportFiles = std::map<std::string, std::variant<std::string, std::filesystem::path>>;

// Fills in `error` and `kept`.
ExportResult update_export_folder(const std::filesystem::path &folder, const ExportFiles &files);

} // namespace danbi::codegen
