// The keys of a manifest that serve forms and the search, and the problems that are only unfinished work.
#include "graphs/analysis/applying.h"
#include "graphs/file/pack_search.h"
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

constexpr const char *shop_manifest = R"toml(format = 2
[[kernel]]
name = "wave"
note = "Makes a signal.\nIt never ends, unlike a file."
keywords = ["tone", "sig source"]
outputs = [{ name = "out", type = "f32", push = 1, sample_rate = 8000 }]

[[kernel]]
name = "shape"
note = "Keeps a tone, or takes it out."
keywords = ["filter"]
types = ["f32", "cf32"]
presets = [{ name = "lowpass", keywords = ["lpf"], params = { design = "low" } }]
inputs = [{ name = "in", type = "$type", pop = 1 }]
[kernel.params]
design = { type = "string", value = "none", choices = ["none", "low", "band"] }
taps = { type = "f32[]", value = [], applies = "design == 'none'" }
sample_rate = { type = "f64", value = 0, follows = "in.sample_rate", advanced = true }
cutoff = { type = "f64", value = 1, follows = "sample_rate / 4", unit = "Hz", applies = "design != 'none' && taps_count == 0" }
smooth = { type = "bool", value = false }
width = { type = "f64", value = 1, applies = "smooth" }

[[kernel]]
name = "wavetable"
outputs = [{ name = "out", type = "f32" }]
params = { device = { type = "string", devices = "tone_cards" } }

[[kernel]]
name = "tone_cards"
outputs = [{ name = "out", type = "u8" }]
)toml";

class PackForms : public Checking {
protected:
    Pack load(const std::string &manifest)
    {
        folder.write("packs/shop/pack.toml", manifest);
        return load_pack(folder / "packs/shop");
    }

    std::string found(std::string_view query) const
    {
        std::string names;
        for (const PackMatch &match : search_packs({&shop}, query))
            names += (names.empty() ? "" : " ") + (match.preset ? match.preset->name : match.kernel->name);
        return names;
    }

    // The parameters that apply to a kernel `shape` with these values, which a `wave` feeds.
    std::string applying(const std::string &params)
    {
        problems_of("params = { mode = 'low' }\n[[kernel]]\nname = 'w'\nuse = 'shop.wave'\n"
                    "[[kernel]]\nname = 's'\nuse = 'shop.shape'\ntype = 'f32'\nparams = { " +
                    params + " }\n" + queue("w.out", "s.in"));
        std::string names;
        for (const PackParam &param : shop.kernels.at(1).params)
            if (!param.applies.empty() && applies(param, interface_of("s").params))
                names += (names.empty() ? "" : " ") + param.name;
        return names;
    }

    const Pack shop = load(shop_manifest);
};

TEST_F(PackForms, NamesComeBeforeKeywordsAndKeywordsBeforeNotes)
{
    EXPECT_EQ(found("wave"), "wave wavetable");
    EXPECT_EQ(found("tone"), "wave shape"); // without the kernel that only lists devices
    EXPECT_EQ(found("filter"), "shape lowpass");
    EXPECT_EQ(found("table"), "wavetable");
    EXPECT_EQ(found("never ends"), "wave");
    EXPECT_EQ(found("shop.shape"), "shape lowpass");
    EXPECT_EQ(found(" "), "wave shape lowpass wavetable");
    EXPECT_EQ(found("zebra"), "");
    EXPECT_EQ(found("?"), "");
}

TEST_F(PackForms, SpellingAndGnuRadiosAffixesDoNotCount)
{
    for (const char *query : {"lowpass", "Low-Pass", "low p", "LPF", "filter.low_pass_filter", "pass low"})
        EXPECT_EQ(found(query), "lowpass") << query;
    for (const char *query : {"analog.sig_source_c", "analog_sig_source_x", "Sig Source"})
        EXPECT_EQ(found(query), "wave") << query;
}

TEST_F(PackForms, AParameterAppliesByThePresentValuesOfTheOthers)
{
    EXPECT_EQ(applying(""), "taps");
    EXPECT_EQ(applying("design = '$mode', smooth = true"), "cutoff width");
    EXPECT_EQ(applying("design = 'band', taps = [1]"), "");
    EXPECT_EQ(applying("design = 'wrong'"), "taps cutoff");
    EXPECT_EQ(deciding_params(shop.kernels[1], shop.kernels[1].params[3]),
              (std::vector<std::string>{"design", "taps"}));
}

TEST_F(PackForms, ASettingHasTheValueThatTheStreamGivesIt)
{
    applying("");
    EXPECT_EQ(find_name(interface_of("s").params, "cutoff")->value, Value(2000.0));
    EXPECT_EQ(find_name(interface_of("s").params, "cutoff")->unit, "Hz");
    applying("width = '$(in.sample_rate / 8)', cutoff = 300");
    EXPECT_EQ(find_name(interface_of("s").params, "width")->value, Value(1000.0));
    EXPECT_EQ(find_name(interface_of("s").params, "cutoff")->value, Value(300.0));
}

TEST_F(PackForms, SlipsInTheManifestAreNamed)
{
    for (const auto &[from, to, message] : std::vector<std::array<const char *, 3>>{
             {"design == 'none'", "desing == 'none'", "no parameter 'desing'; did you mean 'design'?"},
             {"design == 'none'", "design == 'nothing'", "'design' is never \"nothing\""},
             {"design == 'none'", "design ==", "'applies' of 'taps': "},
             {"design == 'none'", "in.channels > 1", "it reads only parameters"},
             {"design = \"low\"", "design = \"high\"", "preset 'lowpass': parameter 'design': "},
             {"design = \"low\"", "cutoff = \"high\"", "parameter 'cutoff': it cannot be a string"},
             {"design = \"low\"", "cutof = 1", "no parameter 'cutof'; did you mean 'cutoff'?"},
             {"{ design = \"low\" }", "3", "'params' must be a table"},
             {"name = \"lowpass\"", "name = \"lowpass\", type = \"u8\"", "does not take the type 'u8'"},
             {"name = \"lowpass\",", "name = \"lowpass\" }, { name = \"lowpass\",", "another preset"},
             {"name = \"lowpass\",", "", "it needs a name"}}) {
        const Pack broken = load(replaced(shop_manifest, from, to));
        ASSERT_EQ(broken.problems.size(), 1U) << to;
        EXPECT_TRUE(contains(broken.problems[0].message, message));
    }
}

TEST_F(PackForms, WhatIsOnlyMissingIsUnfinishedAndStillAnError)
{
    problems_of("[[kernel]]\nname = 't'\nuse = 'shop.wavetable'\n"
                "[[kernel]]\nname = 's'\nuse = 'shop.shape'\ntype = 'f32'\nparams = { design = 'wrong' }\n");
    EXPECT_FALSE(result.plan);
    ASSERT_EQ(result.problems.size(), 4U);
    for (const Problem &problem : result.problems) {
        EXPECT_EQ(problem.severity, Severity::error);
        EXPECT_EQ(problem.is_unfinished, !contains(problem.message, "wrong")) << problem.message;
    }
}

} // namespace
} // namespace danbi::graphs
