#include "app/services/debug_client/setting.h"

#include "app/services/debug_client/reports.h"

#include <fmt/format.h>

#include <algorithm>

namespace danbi::debug_client {
namespace {

std::string allowed_values(const launch::LiveParam &param)
{
    if (!param.choices.empty())
        return fmt::to_string(fmt::join(param.choices, ", "));
    if (param.min && param.max)
        return fmt::format("from {} to {}", *param.min, *param.max);
    return param.min   ? fmt::format("at least {}", *param.min)
           : param.max ? fmt::format("at most {}", *param.max)
                       : "";
}

} // namespace

std::string live_params_report(const std::vector<launch::LiveParam> &params)
{
    constexpr std::size_t longest_value = 40;
    Rows rows{{"Name", "Value", "Type", "Allowed", ""}};
    for (const launch::LiveParam &param : params) {
        std::string value = param.value.value_or("unknown");
        if (value.size() > longest_value && param.type.ends_with("[]"))
            value = value.substr(0, value.rfind(',', longest_value)) + ",...";
        rows.push_back({param.name, value, param.type, allowed_values(param),
                        param.note.substr(0, param.note.find('\n'))});
    }
    // A run chooses this text, and must not be able to send the terminal codes.
    for (auto &row : rows)
        for (std::string &cell : row)
            std::ranges::replace_if(cell, [](unsigned char c) { return c < ' '; }, '?');
    return params.empty() ? "Nothing in this graph is live." : table_text(rows, {}, "");
}

void take_changes(std::vector<launch::LiveParam> &params, const launch::Changed &changed)
{
    for (const auto &[name, value] : changed.values)
        if (const auto param = std::ranges::find(params, name, &launch::LiveParam::name);
            param != params.end())
            param->value = value;
}

} // namespace danbi::debug_client
