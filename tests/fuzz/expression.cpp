// Any bytes between "$(" and ")": parsed, and computed with parameters at the edges of their types.
#include "graphs/analysis/expression.h"
#include "tests/fuzz/target.h"

#include <map>

void danbi::fuzz::try_input(std::string_view bytes)
{
    using namespace graphs;
    static const std::map<std::string, Value> params{
        {"n", 8}, {"zero", 0}, {"x", 0.5}, {"most", INT64_MAX}, {"least", INT64_MIN}, {"huge", 1e308}};
    std::string fault;
    const std::optional<Expression> expression = parse_expression(bytes, fault);
    require(expression.has_value() == fault.empty(), "an expression, or else a fault");
    if (!expression)
        return;

    const auto leaf = [](const Expression &node, std::string &) {
        return params.contains(node.name) ? params.at(node.name) : 1;
    };
    const Value value = evaluate(*expression, leaf, fault);
    // A check refuses text in a number's place before anything is computed.
    const bool has_text = bytes.find_first_of("'\"") != std::string_view::npos;
    require(has_text || value.is_number() == fault.empty(), "a number, or else a fault", fault);

    const std::optional<Expression> grouped = parse_expression(" (" + std::string(bytes) + ") ", fault);
    require(grouped ? grouped == expression : fault.find("nested") != std::string::npos,
            "parentheses around the whole add only depth", fault);
}
