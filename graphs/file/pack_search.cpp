#include "graphs/file/pack_search.h"

#include "runtime/src/base/param_value.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace danbi::graphs {

namespace {

using SearchWords = std::vector<std::string>;

// The ways to match, from the best to the worst.
enum class Match {
    name,
    keyword,
    start_of_name,
    start_of_keyword,
    words_in_names,
    words_in_summary,
    words_in_note,
};

// Within one way to match, an earlier keyword is better.
constexpr int keyword_places = 100;

int rank_of(Match match, std::size_t place = 0)
{
    return static_cast<int>(match) * keyword_places +
           static_cast<int>(std::min<std::size_t>(place, keyword_places - 1));
}

// The bytes of letters outside ASCII count as letters.
SearchWords search_words(std::string_view text)
{
    SearchWords words(1);
    for (const char each : param_value::lower_case(text)) {
        if ((each >= 'a' && each <= 'z') || (each >= '0' && each <= '9') || (each & 0x80) != 0)
            words.back() += each;
        else if (!words.back().empty())
            words.emplace_back();
    }
    if (words.back().empty())
        words.pop_back();
    return words;
}

std::string run_together(const SearchWords &words)
{
    return std::accumulate(words.begin(), words.end(), std::string());
}

// Turns "blocks.multiply_const_vcc" into "multiply const".
SearchWords without_gnu_radio_affixes(std::string_view query)
{
    constexpr std::array modules{"analog", "blocks", "channels", "digital", "fec", "filter", "qtgui"};
    SearchWords words = search_words(query);
    if (query.find('_') == std::string_view::npos && query.find('.') == std::string_view::npos)
        return words;
    if (words.size() > 1 && words.back().size() <= 3 &&
        words.back().find_first_not_of("bcfisvx") == std::string::npos)
        words.pop_back();
    if (words.size() > 1 && std::ranges::count(modules, words.front()) > 0)
        words.erase(words.begin());
    return words;
}

std::optional<int> rank_by_whole_query(const SearchTerms &terms, const std::string &query)
{
    const std::string name = run_together(search_words(terms.name));
    if (query == name || query == run_together(search_words(terms.group)) + name)
        return rank_of(Match::name);
    std::optional<int> best;
    if (name.starts_with(query))
        best = rank_of(Match::start_of_name, name.size() - query.size());
    for (std::size_t i = 0; i < terms.keywords.size(); ++i) {
        const std::string keyword = run_together(search_words(terms.keywords[i]));
        if (keyword == query)
            return rank_of(Match::keyword, i);
        if (!best && keyword.starts_with(query))
            best = rank_of(Match::start_of_keyword, i);
    }
    return best;
}

std::optional<int> rank_by_words(const SearchTerms &terms, SearchWords wanted)
{
    const auto has_the_rest = [&wanted](std::string_view text) {
        for (const std::string &word : search_words(text))
            std::erase_if(wanted, [&](const std::string &each) { return word.starts_with(each); });
        return wanted.empty();
    };
    std::erase_if(wanted, [name = param_value::lower_case(terms.name)](const std::string &each) {
        return name.find(each) != std::string::npos;
    });
    if (has_the_rest(terms.group))
        return rank_of(Match::words_in_names);
    if (std::ranges::any_of(terms.keywords, has_the_rest))
        return rank_of(Match::words_in_names, 1);
    const std::string_view note = param_value::trimmed(terms.note);
    if (has_the_rest(note.substr(0, note.find('\n'))))
        return rank_of(Match::words_in_summary);
    return has_the_rest(note) ? std::optional(rank_of(Match::words_in_note)) : std::nullopt;
}

std::optional<int> rank_for(const SearchTerms &terms, const SearchWords &words)
{
    const auto whole = rank_by_whole_query(terms, run_together(words));
    return whole ? whole : rank_by_words(terms, words);
}

} // namespace

SearchTerms terms_of(const Pack &pack, const PackKernel &kernel, const PackPreset *preset)
{
    if (!preset)
        return {pack.name, kernel.name, kernel.keywords, kernel.note};
    // The preset "lowpass" of a kernel with the keyword "filter" is also a "lowpass filter".
    SearchTerms terms{pack.name + '.' + kernel.name, preset->name, preset->keywords, preset->note};
    for (const std::string &keyword : kernel.keywords)
        terms.keywords.push_back(preset->name + ' ' + keyword);
    return terms;
}

std::optional<int> match_rank(const SearchTerms &terms, std::string_view query)
{
    const SearchWords words = search_words(query), bare = without_gnu_radio_affixes(query);
    if (words.empty())
        return param_value::trimmed(query).empty() ? std::optional(0) : std::nullopt;
    const auto as_typed = rank_for(terms, words);
    const auto as_bare = bare == words ? std::nullopt : rank_for(terms, bare);
    // What matches only without the affixes comes after all that match in the same way with them.
    if (as_bare && (!as_typed || *as_bare + keyword_places < *as_typed))
        return *as_bare + keyword_places;
    return as_typed;
}

bool is_weak_match(int rank)
{
    return rank >= rank_of(Match::words_in_note);
}

std::vector<PackMatch> search_packs(const std::vector<const Pack *> &packs, std::string_view query)
{
    std::vector<std::pair<int, PackMatch>> ranked;
    const auto consider = [&](const PackMatch &match) {
        if (const auto rank = match_rank(terms_of(*match.pack, *match.kernel, match.preset), query))
            ranked.emplace_back(*rank, match);
    };
    for (const Pack *pack : packs) {
        for (const PackKernel &kernel : pack->kernels) {
            if (kernel.lists_devices)
                continue;
            consider({pack, &kernel});
            for (const PackPreset &preset : kernel.presets)
                consider({pack, &kernel, &preset});
        }
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<int, PackMatch>::first);
    std::vector<PackMatch> matches(ranked.size());
    std::ranges::transform(ranked, matches.begin(), &std::pair<int, PackMatch>::second);
    return matches;
}

} // namespace danbi::graphs
