// For each command, the cache holds the lists of inputs that it has had (KEY.inputs). For each state of such
// a list it holds the hash of what the command made (STATE.result), and under that hash the object or
// program. A program's command names its objects, so after a failed compilation no older program can be
// found.
#include "app/services/launch/build.h"

#include "app/services/launch/cache.h"
#include "app/services/launch/inputs.h"
#include "app/services/launch/link_faults.h"
#include "app/services/launch/resources.h"
#include "app/services/launch/search_paths.h"
#include "app/services/launch/toolchain.h"
#include "codegen/content_hash.h"
#include "codegen/runtime_parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;
using codegen::hash_bytes;

enum class Origin { user, built_in, runtime };

// One run of the compiler or the linker.
struct Step {
    CommandLine command;
    std::string key;  // of the command
    fs::path place;   // of its product in the cache, after the product's hash: ".object/code.o"
    fs::path product; // once it is known
    fs::path source;  // of a compilation
    Origin origin = Origin::built_in;
    bool is_fused = false; // Its product goes into the object of the loops.
};

// Two null characters in a row end a list, since no input is empty.
std::vector<std::string_view> lists_in(std::string_view note)
{
    constexpr std::string_view ending("\0\0", 2);
    std::vector<std::string_view> lists;
    for (std::size_t end = 0; (end = note.find(ending)) != std::string_view::npos;
         note.remove_prefix(end + 2))
        lists.push_back(note.substr(0, end + 1));
    return lists;
}

std::string generated_entry(const codegen::Program &program)
{
    std::string all;
    for (const codegen::GeneratedFile &file : program.files)
        all += file.name + hash_bytes(file.text);
    return hash_bytes(all) + ".generated";
}

std::string link_fault(const std::string &linker_output)
{
    return linker_output.find("libclang_rt.") != std::string::npos &&
                   linker_output.find("No such file") != std::string::npos
               ? "clang's sanitizers are not installed; on Debian they are in libclang-rt-dev"
               : "the kernels did not link";
}

// Without a compiled runtime, these parts of it are compiled with the graph. The transport needs no
// sanitizer.
std::vector<codegen::RuntimePart> runtime_to_compile(const BuildOptions &options)
{
    if (options.sanitizer.empty() || (!options.with_mpi && !runtime_library(options.sanitizer).empty()))
        return {};
    codegen::RuntimeParts parts = codegen::runtime_parts(resources().runtime_source);
    if (parts.empty())
        throw std::runtime_error("the runtime's source is missing from " +
                                 resources().runtime_source.string());
    if (options.with_mpi)
        return {parts["hot"], parts["cold"], parts["cluster"], parts["ranks"]};
    return {parts["hot"], parts["cold"]};
}

codegen::Program with_runtime(codegen::Program program, const std::vector<codegen::RuntimePart> &runtime)
{
    for (const codegen::RuntimePart &part : runtime)
        program.files.push_back(part.file);
    return program;
}

LibraryFlags linked_libraries(const graphs::Plan &plan, const fs::path &cache)
{
    LibraryFlags flags = library_flags(plan.libraries, cache);
    flags.link.insert(flags.link.begin(), plan.link_flags.begin(), plan.link_flags.end());
    return flags;
}

class Build {
public:
    Build(const graphs::Plan &plan, const BuildOptions &options)
        : plan_(plan),
          options_(options),
          name_(codegen::program_name(plan)),
          runtime_(runtime_to_compile(options)),
          program_(with_runtime(codegen::generate_program(plan), runtime_)),
          libraries_(linked_libraries(plan, options.cache)),
          cache_(options.cache),
          generated_(cache_.folder() / generated_entry(program_)),
          hasher_(cache_, program_.files)
    {}

    BuiltProgram run()
    {
        for (const codegen::RuntimePart &part : runtime_)
            add_job(c_compiler(), generated_ / part.file.name, Origin::runtime, part.file.text,
                    runtime_flags(part.flags));
        for (const codegen::KernelUnit &unit : program_.units)
            add_kernel_job(unit, unit.pack.empty() ? Origin::user : Origin::built_in, {});
        for (const codegen::GeneratedFile &file : program_.files) {
            if (file.name == codegen::loops_file)
                add_kernel_job({.source = generated_ / file.name, .is_fused = true}, Origin::built_in,
                               file.text);
            else if (file.name.ends_with(".c"))
                add_job(wiring_command(), generated_ / file.name, Origin::built_in, file.text);
        }
        if (!missing_.empty())
            compile_missing();
        fs::path program = link();
        return {std::move(program), std::move(sources_)};
    }

private:
    // A sanitizer should see each kernel as it was written, so there the loops only call them.
    void add_kernel_job(const codegen::KernelUnit &unit, Origin origin, std::string_view text)
    {
        const bool is_fused = unit.is_fused && options_.sanitizer.empty() && !options_.debug;
        const CommandLine unfused_flags = options_.debug ? debug_flags(unit.language()) : CommandLine();
        add_job(kernel_command(unit, generated_, libraries_), unit.source, origin, text,
                is_fused ? program_.fusing_flags : unfused_flags);
        jobs_.back().is_fused = is_fused;
    }

    // A generated source's `text` is part of its key, so that each graph's wiring has its own lists.
    void add_job(CommandLine command, const fs::path &source, Origin origin, std::string_view text,
                 const CommandLine &last_flags = {})
    {
        append(command, sanitizer_flags(options_.sanitizer));
        append(command, last_flags);
        append(command, {"-c", source});
        Step job{command, key_of(command, text), ".object/code.o", {}, source, origin};
        if (!find_product(job))
            missing_.push_back(jobs_.size());
        jobs_.push_back(std::move(job));
    }

    std::string key_of(const CommandLine &command, std::string_view more) const
    {
        std::string key = identity_;
        for (const std::string &word : command)
            key += (word.starts_with(generated_.native()) ? word.substr(generated_.native().size()) : word) +
                   '\0';
        return hash_bytes(key.append(more));
    }

    static std::string result_name(const Step &step, const std::string &state)
    {
        return hash_bytes(step.key + state) + ".result";
    }

    bool find_product(Step &step)
    {
        const std::string note = cache_.read_note(step.key + ".inputs").value_or("");
        for (const std::string_view list : lists_in(note)) {
            const auto hash = cache_.read_note(result_name(step, hasher_.hash(list)));
            if (hash && cache_.holds(*hash + step.place.native(), *hash)) {
                step.product = cache_.folder() / (*hash + step.place.native());
                note_sources(list);
                return true;
            }
        }
        return false;
    }

    // If the inputs are unknown, or one of them was saved meanwhile, the product serves this run alone.
    void keep_product(Step &step, const fs::path &made, std::optional<std::set<Input>> inputs,
                      const CommandLine &library_flags)
    {
        const auto hash = codegen::hash_file(made);
        if (!hash)
            throw std::runtime_error(step.command.front() + " succeeded, but made no file");
        cache_.publish(made, *hash + step.place.native(), *hash);
        step.product = cache_.folder() / (*hash + step.place.native());
        if (!inputs)
            return;
        add_named_files(*inputs, c_compiler());
        add_named_files(*inputs, cpp_compiler());
        add_named_files(*inputs, library_flags);
        note_sources(input_list(*inputs));
        if (const auto state = hasher_.hash_if_unchanged(*inputs)) {
            cache_.write_note(result_name(step, *state), *hash);
            add_list(step.key + ".inputs", input_list(*inputs));
        }
    }

    void note_sources(std::string_view list)
    {
        for (const std::string_view file : files_read(list))
            if (!file.starts_with("/usr/") && !file.starts_with("/lib"))
                sources_.emplace(file);
    }

    // One file may include other headers in each graph that uses it, so the newest few lists are kept.
    void add_list(const std::string &name, const std::string &newest)
    {
        constexpr int most_lists = 32;
        const std::string earlier = cache_.read_note(name).value_or("");
        std::string note = newest + '\0';
        int count = 1;
        for (const std::string_view list : lists_in(earlier))
            if (list != newest && count++ < most_lists)
                note.append(list) += '\0';
        cache_.write_note(name, note);
    }

    // Messages are in English, for the editor to read, and temporary files go with the workshop.
    std::vector<std::string> environment() { return {"LANGUAGE=en", "TMPDIR=" + cache_.workshop().string()}; }

    fs::path work_file(std::size_t job, const char *ending)
    {
        return cache_.workshop() / (std::to_string(job) + ending);
    }

    void publish_generated_files()
    {
        for (const codegen::GeneratedFile &file : program_.files)
            cache_.publish_text(file.text, generated_.filename() / file.name);
    }

    void compile_missing()
    {
        publish_generated_files();
        if (jobs_[missing_.front()].origin == Origin::runtime && options_.on_compile_runtime)
            options_.on_compile_runtime();
        Children compilers(environment());
        std::vector<std::string> failed;
        const std::size_t cores = usable_cores();
        for (auto next = missing_.begin(); next != missing_.end() || compilers.running() > 0;) {
            if (next != missing_.end() && compilers.running() < cores) {
                start(compilers, *next++);
                continue;
            }
            Finished compiler = compilers.wait_for_one();
            const std::vector<std::string> include_path = take_include_path(compiler.output);
            report(compiler);
            Step &job = jobs_[compiler.tag];
            if (compiler.succeeded)
                keep_product(job, work_file(compiler.tag, ".o"),
                             compiler_inputs(work_file(compiler.tag, ".d"), include_path, generated_),
                             libraries_.compile);
            else if (job.origin == Origin::runtime)
                throw std::runtime_error("the runtime did not compile for --sanitize. That takes a C++20 "
                                         "compiler and the headers of "
                                         "Boost.Context and hwloc; on Debian they are in g++, "
                                         "libboost-context-dev and libhwloc-dev");
            else
                failed.push_back(job.source.filename());
        }
        if (!failed.empty())
            throw std::runtime_error(fmt::format("{} did not compile", fmt::join(failed, ", ")));
    }

    void start(Children &compilers, std::size_t index)
    {
        const Step &job = jobs_[index];
        if (job.origin == Origin::user && options_.on_compile)
            options_.on_compile(job.source);
        CommandLine command = job.origin == Origin::runtime ? CommandLine() : kernel_launcher();
        append(command, job.command);
        append(command, {"-pipe", "-Wp,-v", "-o", work_file(index, ".o"), "-MD", "-MT", "object", "-MF",
                         work_file(index, ".d")});
        if (options_.colour)
            command.emplace_back("-fdiagnostics-color=always");
        compilers.start(command, index);
    }

    void report(const Finished &tool) const
    {
        if (!tool.output.empty() && options_.on_output)
            options_.on_output(tool.output);
    }

    // The objects are named by their contents, so the command alone tells what it makes.
    fs::path link_loops()
    {
        CommandLine command = loop_linker();
        for (const Step &job : jobs_)
            if (job.is_fused)
                command.push_back(job.product);
        Step step{command, key_of(command, codegen::hash_file(command[1]).value_or("")), ".object/code.o"};
        if (const auto hash = cache_.read_note(result_name(step, ""));
            hash && cache_.holds(*hash + step.place.native(), *hash))
            return cache_.folder() / (*hash + step.place.native());

        const fs::path made = cache_.workshop() / "loops.o";
        append(command, {"-o", made});
        Children linker(environment());
        linker.start(command);
        const Finished linked = linker.wait_for_one();
        report(linked);
        if (!linked.succeeded)
            throw std::runtime_error(link_fault(linked.output));
        keep_product(step, made, std::nullopt, {});
        cache_.write_note(result_name(step, ""), step.product.parent_path().stem().native());
        return step.product;
    }

    fs::path link()
    {
        CommandLine command = c_compiler();
        append(command, sanitizer_flags(options_.sanitizer));
        for (const Step &job : jobs_)
            if (!job.is_fused)
                command.push_back(job.product);
        if (std::ranges::any_of(jobs_, &Step::is_fused))
            command.push_back(link_loops());
        if (!options_.first_library.empty()) // The runtime's objects are too large to be replaced whole.
            append(command, {options_.first_library, "-Wl,--allow-multiple-definition"});
        if (options_.with_mpi)
            command.push_back(mpi_library());
        if (runtime_.empty()) {
            command.push_back(runtime_library(options_.sanitizer));
            if (!fs::exists(command.back()))
                throw std::runtime_error("the runtime library is missing: " + command.back());
        }
        if (options_.with_mpi)
            append(command, mpi_link_arguments());
        append(command, link_arguments(libraries_));

        // The program lies in a folder, so that the process can bear the graph's name.
        const char *run_path = std::getenv("LD_RUN_PATH");
        Step step{command, key_of(command, name_ + '/' + (run_path ? run_path : "")), ".program/" + name_};
        if (!find_product(step)) {
            run_linker(step);
            cache_.prune();
        }
        return step.product;
    }

    std::string link_alone(const codegen::KernelUnit &unit)
    {
        CommandLine command = kernel_command(unit, generated_, libraries_);
        append(command, {"-O0", "-w", unit.source, "-o", cache_.workshop() / "alone"});
        Children linker(environment());
        linker.start(command);
        return linker.wait_for_one().output;
    }

    void run_linker(Step &step)
    {
        const fs::path made = cache_.workshop() / "program", depfile = cache_.workshop() / "program.d";
        CommandLine command = step.command, dry_run = step.command;
        append(command, {"-o", made, "-Xlinker", "--dependency-file=" + depfile.string()});
        dry_run.emplace_back("-###");
        Children linker(environment()), driver(environment());
        linker.start(command);
        driver.start(dry_run);
        Finished linked = linker.wait_for_one();
        if (!linked.succeeded) {
            publish_generated_files();
            linked.output = located_link_faults(linked.output, plan_, program_.units,
                                                [this](const auto &unit) { return link_alone(unit); });
        }
        report(linked);
        if (!linked.succeeded)
            throw std::runtime_error(link_fault(linked.output));
        keep_product(step, made, linker_inputs(depfile, driver.wait_for_one().output, cache_.folder()),
                     libraries_.link);
    }

    const graphs::Plan &plan_;
    const BuildOptions &options_;
    const std::string identity_ = toolchain_identity();
    const std::string name_;
    const std::vector<codegen::RuntimePart> runtime_;
    const codegen::Program program_;
    const LibraryFlags libraries_;
    Cache cache_;
    const fs::path generated_;
    InputHasher hasher_;
    std::set<fs::path> sources_;
    std::vector<Step> jobs_;
    std::vector<std::size_t> missing_;
};

} // namespace

BuiltProgram build_program(const graphs::Plan &plan, const BuildOptions &options)
{
    return Build(plan, options).run();
}

} // namespace danbi::launch
