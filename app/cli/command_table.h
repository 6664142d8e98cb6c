// Finds the subcommand that a command line names, and calls it or explains the mistake. CLI11 is slow to
// compile, so only arguments.cpp includes this.
#pragma once

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "graphs/model/names.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

namespace danbi::cli {

class CommandTable {
public:
    int call(int argc, char **argv)
    {
        if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names_, argv[1]) == 0)
            refuse_command(argv[1]);
        try {
            app_.parse(argc, argv);
        } catch (const CLI::Success &request) {
            return app_.exit(request);
        } catch (const CLI::ParseError &fault) {
            const auto chosen = app_.get_subcommands();
            say_error(fault.what());
            say("Try `danbi " + (chosen.empty() ? "" : chosen.front()->get_name() + ' ') + "--help`.");
            return bad_input;
        }
        if (action_)
            return action_();
        say(app_.help());
        return bad_input;
    }

protected:
    CommandTable()
    {
        app_.set_version_flag("--version", "danbi " DANBI_VERSION, "Print the version and exit");
        app_.require_subcommand(0, 1);
    }

    CLI::App *add(const char *name, const char *summary, const std::function<int()> &action)
    {
        names_.emplace_back(name);
        return app_.add_subcommand(name, summary)->callback([this, action] { action_ = action; });
    }

    template <typename Value>
    static CLI::Option *add_value(CLI::App *command, const char *name, Value &value, const char *form,
                                  const char *help)
    {
        return command->add_option(name, value, help)->option_text(form);
    }

    template <typename Value>
    static CLI::Option *add_argument(CLI::App *command, const char *name, Value &value, const char *help)
    {
        return command->add_option(name, value, help)->type_name("");
    }

    template <typename Value>
    static CLI::Option *add_list(CLI::App *command, const char *flag, std::vector<Value> &values,
                                 const char *form, const char *help)
    {
        return add_value(command, flag, values, form, help)->delimiter(',')->allow_extra_args(false);
    }

private:
    void refuse_command(const std::string &word) const
    {
        const std::string nearest =
            word.ends_with(".danbi") ? "run " + word : graphs::nearest_name(word, names_);
        throw Refusal(
            "there is no command '" + word + "'; " +
            (nearest.empty() ? "`danbi --help` lists them" : "did you mean `danbi " + nearest + "`?"));
    }

    CLI::App app_{"Checks, runs, draws and exports DANBI stream graphs.", "danbi"};
    std::vector<std::string_view> names_;
    std::function<int()> action_;
};

} // namespace danbi::cli
