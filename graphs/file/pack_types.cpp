#include "graphs/file/pack_types.h"

#include "graphs/model/types.h"

namespace danbi::graphs {

namespace {

std::string derived(const NumberType &base, std::string_view derivation)
{
    const bool is_complex = base.kind == NumberType::Kind::complex;
    const bool is_integer = !is_complex && base.kind != NumberType::Kind::real;
    const std::string name(base.name);
    if (derivation == "real")
        return is_complex ? name.substr(1) : name;
    if (derivation == "complex")
        return is_complex ? name : is_integer ? "" : 'c' + name;
    if (derivation == "scalar")
        return is_integer ? "i64" : "f64";
    return name.substr(0, is_complex ? 2 : 1) + "64";
}

} // namespace

std::string OpenType::given(const std::string &base) const
{
    const NumberType *number = find_number_type(base);
    const std::string type = derivation.empty() ? base : number ? derived(*number, derivation) : "";
    return is_array && !type.empty() ? type + "[]" : type;
}

std::optional<OpenType> open_type(std::string_view type)
{
    if (!type.starts_with('$'))
        return {};
    const bool is_array = type.ends_with("[]");
    type = type.substr(1, type.size() - (is_array ? 3 : 1));
    const std::size_t dot = type.find('.');
    return OpenType{std::string(type.substr(0, dot)),
                    std::string(dot == std::string_view::npos ? "" : type.substr(dot + 1)), is_array};
}

std::vector<std::string_view> type_derivations()
{
    return {"real", "complex", "wide", "scalar"};
}

} // namespace danbi::graphs
