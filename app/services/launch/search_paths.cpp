// The order of a search path is ignored: watching a place too many costs at most one needless compilation.
#include "app/services/launch/search_paths.h"

#include "app/services/launch/children.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

#include <sys/stat.h>

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;
using Kind = Input::Kind;
using Names = std::set<std::string>;
constexpr std::size_t npos = std::string::npos;

// Empty if there is no such regular file.
std::string text_of(const fs::path &file)
{
    std::ostringstream text;
    if (std::error_code ignored; fs::is_regular_file(file, ignored))
        text << std::ifstream(file, std::ios::binary).rdbuf();
    return std::move(text).str();
}

bool exists(const std::string &path)
{
    std::error_code ignored;
    return fs::exists(path, ignored);
}

// What the names of a folder's files start with in a dependency file, which drops a leading "./".
std::string prefix_of(std::string folder)
{
    if (!folder.empty() && !folder.ends_with('/'))
        folder += '/';
    while (folder.starts_with("./"))
        folder.erase(0, folder.find_first_not_of('/', 1));
    return folder;
}

// A missing folder stands for all that is sought in it, which keeps the list short.
void add_sought(std::set<Input> &inputs, const std::string &prefix, const std::string &name)
{
    const std::string path = name.starts_with('/') ? name : prefix + name;
    std::size_t end = path.size() - name.size();
    end = end > 1 ? end - 1 : path.find('/', 1);
    for (; end != npos; end = path.find('/', end + 1))
        if (!exists(path.substr(0, end)))
            break;
    inputs.insert({Kind::sought, path.substr(0, end)});
}

// The headers that a file asks for, in every branch of an #if.
struct Includes {
    Names quoted, angled;
    bool has_computed = false; // A macro names one, which only the dependency file shows.
    bool has_hidden = false;   // The file depends on one that not even the dependency file shows.
};

std::string_view without_trailing_blanks(std::string_view text)
{
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

Includes includes_in(std::string_view text)
{
    constexpr std::string_view word = "include", blanks = " \t\\\r\n";
    Includes found;
    for (const std::string_view mark : {".incbin", ".include \\\"", "__has_embed"})
        found.has_hidden |= text.find(mark) != npos;
    for (std::size_t at = text.find(word); at != npos; at = text.find(word, at + 1)) {
        std::string_view before = text.substr(0, at), rest = text.substr(at + word.size());
        const auto skip = [&](std::string_view start) {
            const bool is_there = rest.starts_with(start);
            rest.remove_prefix(
                std::min(rest.find_first_not_of(blanks, is_there ? start.size() : 0), rest.size()));
            return is_there;
        };
        skip("_next");
        const bool is_test = before.ends_with("__has_");
        if (is_test)
            before.remove_suffix(std::string_view("__has_").size());
        before = without_trailing_blanks(before);
        if (is_test ? !skip("(") || before.ends_with("define") : !before.ends_with('#'))
            continue;
        const bool is_quoted = rest.starts_with('"');
        const std::size_t end = rest.find_first_of(is_quoted ? "\"\n" : ">\n", 1);
        if ((is_quoted || rest.starts_with('<')) && end != npos && rest[end] != '\n')
            (is_quoted ? found.quoted : found.angled).emplace(rest.substr(1, end - 1));
        else
            (is_test ? found.has_hidden : found.has_computed) = true;
    }
    return found;
}

// The prerequisites of the one rule in a compiler's dependency file.
std::vector<std::string> prerequisites(std::string_view rule)
{
    std::vector<std::string> names = split_words(rule.substr(rule.find(':') + 1));
    for (std::string &name : names)
        for (std::size_t at = name.find("$$"); at != npos; at = name.find("$$", at + 1))
            name.erase(at, 1);
    return names;
}

// GCC reports a system header by the target of its links, so the name that led there must count as read too.
void add_other_names(std::set<Input> &inputs)
{
    std::set<std::pair<dev_t, ino_t>> files;
    struct stat status{};
    for (const Input &input : inputs)
        if (input.kind == Kind::read && stat(input.name.c_str(), &status) == 0)
            files.emplace(status.st_dev, status.st_ino);
    for (const Input &input : std::set(inputs)) {
        if (input.kind == Kind::sought && stat(input.name.c_str(), &status) == 0 &&
            files.contains({status.st_dev, status.st_ino})) {
            inputs.erase(input);
            inputs.insert({Kind::read, input.name});
        }
    }
}

// Linkers lay out the first rule in different ways, but all repeat each file as a target on a line of its
// own.
Names linked_files(const fs::path &depfile)
{
    Names files;
    for (std::string line : split(text_of(depfile), '\n')) {
        if (!line.ends_with(':'))
            continue;
        line.pop_back();
        const std::vector<std::string> unescaped = prerequisites(':' + line); // Only lld escapes names.
        files.insert(exists(line) || unescaped.size() != 1 ? line : unescaped.front());
    }
    return files;
}

// A thin archive holds only the names of its objects, each on a line of the table that is named "//".
void add_thin_members(std::set<Input> &inputs, const fs::path &archive)
{
    constexpr std::size_t header_bytes = 60;
    std::string start(8, '\0');
    if (!std::ifstream(archive).read(start.data(), std::ssize(start)) || start != "!<thin>\n")
        return;
    const std::string text = text_of(archive);
    const std::size_t table = text.find("//              ");
    if (table == npos || table + header_bytes > text.size())
        return;
    for (const std::string &line : split(text.substr(table + header_bytes), '\n'))
        if (line.ends_with('/'))
            inputs.insert({Kind::read, archive.parent_path() / line.substr(0, line.size() - 1)});
}

} // namespace

std::vector<std::string> take_include_path(std::string &messages)
{
    std::vector<std::string> folders;
    std::string rest;
    bool is_in_list = false;
    for (const std::string &line : split(messages, '\n')) {
        const std::size_t quote = line.find('"');
        if (line.starts_with("#include ") && line.ends_with("search starts here:"))
            is_in_list = true;
        else if (line == "End of search list.")
            is_in_list = false;
        else if (is_in_list && line.starts_with(' '))
            folders.push_back(line.substr(1));
        else if (line.starts_with("ignoring ") && quote != npos && line.ends_with('"'))
            folders.push_back(line.substr(quote + 1, line.size() - quote - 2));
        else if (!line.starts_with("clang -cc1 version") && !line.starts_with("  as it is a non-system dir"))
            rest += line + '\n';
    }
    messages = rest;
    return folders;
}

std::optional<std::set<Input>> compiler_inputs(const fs::path &depfile, std::vector<std::string> include_path,
                                               const fs::path &generated)
{
    const std::vector<std::string> files = prerequisites(text_of(depfile));
    if (files.empty() || include_path.empty())
        return std::nullopt;
    std::set<Input> inputs;
    const std::string own = prefix_of(generated);
    const auto seek = [&](const std::string &prefix, const std::string &name) {
        if (prefix.starts_with(own) && !name.starts_with('/'))
            inputs.insert({Kind::generated, prefix.substr(own.size()) + name});
        else
            add_sought(inputs, prefix, name);
    };

    Names names;
    for (const std::string &file : files) {
        inputs.insert(file.starts_with(own) ? Input{Kind::generated, file.substr(own.size())}
                                            : Input{Kind::read, file});
        Includes includes = includes_in(text_of(file));
        if (includes.has_hidden)
            return std::nullopt;
        const fs::path folder = fs::path(file).parent_path();
        for (const std::string &name : includes.quoted)
            seek(prefix_of(folder), name);
        if (includes.has_computed)
            include_path.push_back(folder);
        names.merge(includes.quoted);
        names.merge(includes.angled);
    }
    Names prefixes;
    std::ranges::transform(include_path, std::inserter(prefixes, prefixes.end()), prefix_of);
    for (const std::string &prefix : prefixes)
        for (const std::string &file : files)
            if (file.starts_with(prefix))
                names.insert(file.substr(prefix.size()));
    for (const std::string &prefix : prefixes)
        for (const std::string &name : names)
            seek(prefix, name);
    add_other_names(inputs);
    return inputs;
}

std::optional<std::set<Input>> linker_inputs(const fs::path &depfile, const std::string &dry_run,
                                             const fs::path &cache)
{
    // GCC passes on only those folders of LIBRARY_PATH that exist.
    const char *variable = std::getenv("LIBRARY_PATH");
    std::vector<std::string> folders = split(variable ? variable : "", ':');
    Names names;
    const auto add_library = [&](const std::string &stem) { names.insert({stem + ".so", stem + ".a"}); };
    for (const std::string &line : split(dry_run, '\n')) {
        std::istringstream words(line.starts_with(' ') ? line : "");
        for (std::string word; words >> std::quoted(word);) {
            if (std::string value; (word == "-L" || word == "-l") && words >> std::quoted(value))
                word += value;
            if (word.starts_with("-L"))
                folders.push_back(word.substr(2));
            else if (word.starts_with("--library-path="))
                folders.push_back(word.substr(word.find('=') + 1));
            else if (word.starts_with("-l:"))
                names.insert(word.substr(3));
            else if (word.starts_with("-l"))
                add_library("lib" + word.substr(2));
        }
    }

    const Names files = linked_files(depfile);
    if (files.empty() || names.empty())
        return std::nullopt;
    std::set<Input> inputs;
    for (const fs::path file : files) {
        if (file.native().starts_with(prefix_of(cache)))
            continue;
        inputs.insert({Kind::read, file});
        add_thin_members(inputs, file);
        if (names.contains(file.filename())) // It may come from a folder that is built into the linker.
            folders.push_back(file.parent_path());
    }
    for (const std::string &folder : folders)
        for (const std::string &name : names)
            add_sought(inputs, prefix_of(folder), name);
    return inputs;
}

void add_named_files(std::set<Input> &inputs, const CommandLine &flags)
{
    for (const std::string &flag : flags) {
        for (const std::string &word : split(flag, ',')) {
            const std::string name = word.substr(word.starts_with('@') ? 1 : word.find('=') + 1);
            if (name.empty() || name.starts_with('-'))
                continue;
            std::error_code ignored;
            inputs.insert({fs::is_regular_file(name, ignored) ? Kind::read : Kind::sought, name});
        }
    }
}

} // namespace danbi::launch
