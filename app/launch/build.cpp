// The cache holds, for each command, the list of the files that it read last time (KEY.inputs), and for
// each command and contents of those files, the object (HASH.o). A program is named after its objects,
// so after a failed compilation there is no name under which an older one could be found.
#include "app/launch/build.h"

#include "app/launch/cache.h"
#include "app/launch/inputs.h"
#include "app/launch/toolchain.h"
#include "codegen/content_hash.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;
using codegen::hash_bytes;

struct Job {
    CommandLine command;
    fs::path source;
    bool is_users = false;
    std::string key;    // of the command
    std::string object; // the cache's entry, once it is known
};

std::string joined(const std::vector<std::string> &words)
{
    return fmt::to_string(fmt::join(words, "\n"));
}

void write_file(const fs::path &file, std::string_view text)
{
    fs::create_directories(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << text << std::flush))
        throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

std::vector<std::string> read_lines(const fs::path &file)
{
    std::vector<std::string> lines;
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line);
    return lines;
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

class Build {
public:
    Build(const graphs::Plan &plan, const BuildOptions &options)
        : options_(options),
          name_(codegen::program_name(plan)),
          program_(codegen::generate_program(plan)),
          libraries_(library_flags(plan.libraries)),
          cache_(options.cache),
          generated_(cache_.entry(generated_entry(program_))),
          hasher_(program_.files)
    {}

    fs::path run()
    {
        for (const codegen::KernelUnit &unit : program_.units)
            add_job(kernel_command(unit, generated_, libraries_), unit.source, unit.pack.empty());
        for (const codegen::GeneratedFile &file : program_.files)
            if (file.name.ends_with(".c"))
                add_job(wiring_command(), generated_ / file.name, false);
        if (!missing_.empty())
            compile_missing();
        return link();
    }

private:
    void add_job(CommandLine command, const fs::path &source, bool is_users)
    {
        append(command, sanitizer_flags(options_.sanitizer));
        append(command, {"-c", source});
        std::string key = identity_;
        for (const std::string &word : command)
            key += (word.starts_with(generated_.native()) ? word.substr(generated_.native().size()) : word) +
                   '\0';
        Job job{std::move(command), source, is_users, hash_bytes(key)};

        const std::string list = job.key + ".inputs";
        if (const auto inputs =
                cache_.use(list) ? hasher_.hash(read_lines(cache_.entry(list))) : std::nullopt)
            job.object = hash_bytes(job.key + *inputs) + ".o";
        if (job.object.empty() || !cache_.use(job.object))
            missing_.push_back(jobs_.size());
        jobs_.push_back(std::move(job));
    }

    // Messages are in English, for the editor to read, and temporary files go with the workshop.
    std::vector<std::string> environment() { return {"LANGUAGE=en", "TMPDIR=" + cache_.workshop().string()}; }

    fs::path work_file(std::size_t job, const char *ending)
    {
        return cache_.workshop() / (std::to_string(job) + ending);
    }

    void write_generated_files()
    {
        if (cache_.use(generated_.filename()))
            return;
        const fs::path folder = cache_.workshop() / "generated";
        for (const codegen::GeneratedFile &file : program_.files)
            write_file(folder / file.name, file.text);
        cache_.publish(folder, generated_.filename());
    }

    void compile_missing()
    {
        write_generated_files();
        Children compilers(environment());
        std::vector<std::string> failed;
        const std::size_t cores = usable_cores();
        for (auto next = missing_.begin(); next != missing_.end() || compilers.running() > 0;) {
            if (next != missing_.end() && compilers.running() < cores) {
                start(compilers, *next++);
                continue;
            }
            const Finished compiler = compilers.wait_for_one();
            report(compiler);
            if (compiler.succeeded)
                keep_object(compiler.tag);
            else
                failed.push_back(jobs_[compiler.tag].source.filename());
        }
        if (!failed.empty())
            throw std::runtime_error(fmt::format("{} did not compile", fmt::join(failed, ", ")));
    }

    void start(Children &compilers, std::size_t index)
    {
        const Job &job = jobs_[index];
        if (job.is_users && options_.on_compile)
            options_.on_compile(job.source);
        CommandLine command = job.command;
        append(command, {"-pipe", "-o", work_file(index, ".o"), "-MD", "-MT", "object", "-MF",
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

    void keep_object(std::size_t index)
    {
        Job &job = jobs_[index];
        const InputNames names = parse_depfile(joined(read_lines(work_file(index, ".d"))), generated_);
        auto inputs = hasher_.hash(names);
        // If a file was saved meanwhile, nobody knows which version was compiled. The object then serves
        // this run alone.
        if (!inputs || names.empty() || any_changed_since(names, started_))
            inputs = cache_.workshop();
        job.object = hash_bytes(job.key + *inputs) + ".o";
        cache_.publish(work_file(index, ".o"), job.object);
        write_file(work_file(index, ".inputs"), joined(names));
        cache_.publish(work_file(index, ".inputs"), job.key + ".inputs");
    }

    fs::path link()
    {
        CommandLine command = c_compiler();
        append(command, sanitizer_flags(options_.sanitizer));
        for (const Job &job : jobs_)
            command.push_back(cache_.entry(job.object));
        const fs::path library = runtime_library(options_.sanitizer);
        const fs::path first_library = options_.with_mpi ? mpi_library() : options_.first_library;
        if (!first_library.empty())
            command.push_back(first_library);
        command.push_back(library);
        if (options_.with_mpi)
            append(command, mpi_link_arguments());
        append(command, link_arguments(libraries_));
        const auto runtime = codegen::hash_file(library);
        const std::string first = codegen::hash_file(first_library).value_or("");
        if (!runtime)
            throw std::runtime_error("the runtime library is missing: " + library.string());

        // A folder, so that the process can bear the graph's name.
        const std::string entry =
            hash_bytes(identity_ + joined(command) + *runtime + first + name_) + ".program";
        if (!cache_.use(entry)) {
            const fs::path folder = cache_.workshop() / "program";
            fs::create_directory(folder);
            append(command, {"-o", folder / name_});
            Children linker(environment());
            linker.start(command);
            const Finished linked = linker.wait_for_one();
            report(linked);
            if (!linked.succeeded)
                throw std::runtime_error(link_fault(linked.output));
            cache_.publish(folder, entry);
            cache_.prune();
        }
        return cache_.entry(entry) / name_;
    }

    const BuildOptions &options_;
    const std::chrono::system_clock::time_point started_ = std::chrono::system_clock::now();
    const std::string identity_ = toolchain_identity();
    const std::string name_;
    const codegen::Program program_;
    const LibraryFlags libraries_;
    Cache cache_;
    const fs::path generated_;
    InputHasher hasher_;
    std::vector<Job> jobs_;
    std::vector<std::size_t> missing_;
};

} // namespace

fs::path build_program(const graphs::Plan &plan, const BuildOptions &options)
{
    return Build(plan, options).run();
}

} // namespace danbi::launch
