// An export's Makefile. It names only relative and plain paths, so it works in a folder of any name.
#include "codegen/export_texts.h"

#include "codegen/c_text.h"
#include "codegen/debian_packages.h"
#include "codegen/export_names.h"
#include "codegen/host_api.h"

#include <fmt/format.h>

#include <algorithm>

namespace danbi::codegen {
namespace {

constexpr std::string_view make_preamble = R"make(#
#   make -j4         The program, for any CPU of this family
#   make NATIVE=1    With the kernels tuned for this machine's CPU, so that others may not run them
#   make MPI=1       With MPI, for --ranks
#   make kernels     Only compile the kernels and the generated code
#   make clean
#
# It takes GNU make 4.2. CC, CXX, CPPFLAGS, CFLAGS, CXXFLAGS, LDFLAGS and LDLIBS mean what they usually do.

BUILD := build
OBJECTS := $(BUILD)/.make
PKG_CONFIG ?= pkg-config
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: all kernels clean
all:
)make";

constexpr std::string_view rules = R"make(
# ---- The same for every graph ----

ask = $(shell $1)$(if $(filter-out 0,$(.SHELLSTATUS)),$(error $2))
ask_pkg_config = $(call ask,$(PKG_CONFIG) $1 $(LIBRARIES),a library is missing; the graph needs $(LIBRARIES)$(PACKAGES))
ask_mpi = $(call ask,$(PKG_CONFIG) $1 mpi-c 2>/dev/null || mpicc --showme:$2,MPI=1 needs Open MPI)

COMMON_FLAGS :=
LINKED :=
MPI_FLAGS :=
RUNTIME_PARTS := hot cold
ifneq ($(MAKECMDGOALS),clean)
ifneq ($(LIBRARIES),)
COMMON_FLAGS += $(call ask_pkg_config,--cflags)
LINKED := $(call ask_pkg_config,--libs)
endif
ifeq ($(MPI),1)
RUNTIME_PARTS := hot cluster transport cold ranks
MPI_FLAGS := $(patsubst -I%,-isystem %,$(call ask_mpi,--cflags,compile))
LINKED += $(call ask_mpi,--libs,link)
else ifeq ($(words $(wildcard runtime/prebuilt/*danbi_runtime.*)),2)
ifeq ($(shell sh runtime/fingerprint.sh $(CXX) $(CPPFLAGS) $(CXXFLAGS)),$(file <runtime/prebuilt/danbi_runtime.fingerprint))
RUNTIME_PARTS :=
LINKED += runtime/prebuilt/libdanbi_runtime.a
$(PROGRAM): runtime/prebuilt/libdanbi_runtime.a
endif
endif
endif
ifeq ($(NATIVE),1)
COMMON_FLAGS += -march=native
endif

common_flags := $(SHARED_FLAGS) -Igenerated -Iruntime/include $(COMMON_FLAGS) -O3 -DNDEBUG $(CPPFLAGS)
command.c := $(CC) $(KERNEL_FLAGS) $(common_flags) $(CFLAGS)
command.cpp := $(CXX) $(CPP_KERNEL_FLAGS) $(common_flags) $(CXXFLAGS)
runtime_flags := $(SHARED_FLAGS) -std=c++20 -pthread -Iruntime/include -Iruntime/src $(MPI_FLAGS) -DNDEBUG \
    $(CPPFLAGS) $(CXXFLAGS) -Wno-missing-field-initializers
link_libraries := $(LINK_FLAGS) $(LINKED) -lboost_context -lhwloc -ldl -lm $(LDLIBS)
link_command := $(CXX) $(SHARED_LINK) -pthread $(CXXFLAGS) $(LDFLAGS)

RUNTIME_OBJECTS := $(RUNTIME_PARTS:%=$(OBJECTS)/runtime_%.o)
LINKED_OBJECTS := $(filter-out $(FUSED_OBJECTS),$(KERNEL_OBJECTS)) $(if $(FUSED_OBJECTS),$(OBJECTS)/fused.o)

$(PROGRAM): $(RUNTIME_OBJECTS) $(LINKED_OBJECTS) $(OBJECTS)/link.settings
	$(link_command) -o $@ $(filter %.o,$^) $(link_libraries)

# The loops get their kernels' code inlined here.
$(OBJECTS)/fused.o: $(FUSED_OBJECTS)
	$(LOOP_LINKER) $(CC) $(SHARED_FLAGS) $(CFLAGS) $^ -o $@

kernels: $(KERNEL_OBJECTS)

$(KERNEL_OBJECTS): $(OBJECTS)/kernel.settings Makefile
$(KERNEL_OBJECTS):
	@mkdir -p $(@D)
	$(KERNEL_LAUNCHER) $(command$(suffix $<)) $(OWN_FLAGS) -MMD -MP -c $< -o $@

$(RUNTIME_OBJECTS): $(OBJECTS)/runtime_%.o: runtime/parts/runtime_%.cpp $(OBJECTS)/runtime.settings
	$(CXX) -O2 $($*_FLAGS) $(runtime_flags) -MMD -MP -c $< -o $@

# Each of these files remembers a variable, so that what depends on it is made again when that changes.
kernel.settings := $(strip $(command.c) $(if $(CPP_KERNEL_FLAGS),$(command.cpp)))
runtime.settings := $(strip $(CXX) $(runtime_flags) $(foreach part,$(RUNTIME_PARTS),$(part) $($(part)_FLAGS)))
link.settings := $(strip $(link_command) $(KERNEL_OBJECTS) $(link_libraries))
define remember
ifneq ($$(strip $$(file <$(OBJECTS)/$1)),$$($1))
.PHONY: $(OBJECTS)/$1
endif
endef
$(foreach each,kernel runtime link,$(eval $(call remember,$(each).settings)))
$(OBJECTS)/kernel.settings $(OBJECTS)/runtime.settings $(OBJECTS)/link.settings:
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$($(@F)))' >$@

-include $(KERNEL_OBJECTS:.o=.d) $(RUNTIME_OBJECTS:.o=.d)
)make";

// A word of a recipe that means exactly `text`.
std::string recipe_word(const std::string &text)
{
    std::string word;
    for (const char each : shell_word(text))
        word.append(each == '$' ? 2 : 1, each);
    return word;
}

// Most flags need no quotes, though they hold more than a file's name may.
std::string recipe_flag(const std::string &flag)
{
    std::string rest = flag;
    std::erase_if(rest, [](char each) { return each == '=' || each == ','; });
    return is_plain(rest) ? flag : recipe_word(flag);
}

void add_program(Lines &out, const std::string &name)
{
    if (is_plain(name)) {
        out.add("\nPROGRAM := $(BUILD)/{}\nall: $(PROGRAM)", name);
    } else {
        out.add("\n# make would misread the program's name, so only the shell sees it.");
        out.add("PROGRAM := $(OBJECTS)/program\nall: $(PROGRAM)");
        out.add("\tcp -f $(PROGRAM) $(BUILD)/{}", recipe_word(name));
    }
    out.add("clean:\n\trm -rf $(OBJECTS)\n\trm -f $(BUILD)/{}", recipe_word(name));
}

void add_library(Lines &out, const graphs::Plan &plan)
{
    add_program(out, library_file_name(plan));
    out.add("\trm -f $(BUILD)/example\n\nSHARED_FLAGS := -fPIC");
    out.add("SHARED_LINK := -shared -Wl,-soname,{},--no-undefined,--version-script=generated/exports.map",
            library_file_name(plan));
    out.add("\nall: $(BUILD)/example\n$(BUILD)/example: example.c $(PROGRAM)");
    out.add("\t$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,-rpath,'$$ORIGIN'");
}

// One source may be compiled several times, so `object` tells its versions apart.
void add_object(Lines &out, const std::string &object, const std::string &source, std::string flags,
                bool is_fused)
{
    const std::string target = fmt::format("$(OBJECTS)/{}.o", object);
    out.add("\nKERNEL_OBJECTS += {0}\n{0}: {1}", target, source);
    if (is_fused) {
        out.add("FUSED_OBJECTS += {}", target);
        flags += " $(FUSING_FLAGS)";
    }
    if (!flags.empty())
        out.add("{}: OWN_FLAGS :={}", target, flags);
}

void add_objects(Lines &out, const Program &program)
{
    out.add("KERNEL_OBJECTS :=\nFUSED_OBJECTS :=\nOWN_FLAGS :=");
    if (!program.fusing_flags.empty())
        out.add("FUSING_FLAGS := {}", fmt::join(program.fusing_flags, " "));
    for (const GeneratedFile &file : program.files)
        if (const std::string source = "generated/" + file.name; source.ends_with(".c"))
            add_object(out, source, source, file.name == "wiring.c" ? " -O0" : "", file.name == loops_file);
    for (const KernelUnit &unit : program.units) {
        std::string flags;
        if (!unit.header_folder.empty())
            flags += " -iquote generated/" + unit.header_folder;
        for (const std::string &header : unit.forced_headers)
            flags += " -include generated/" + header;
        for (const std::filesystem::path &folder : unit.include_folders)
            flags += " -I" + folder.string();
        for (const std::string &flag : unit.flags)
            flags += ' ' + recipe_flag(flag);
        const std::string source = unit.source;
        add_object(out, unit.has_own_headers() ? source + '-' + version_name(unit) : source, source, flags,
                   unit.is_fused);
    }
}

} // namespace

std::string makefile_text(const graphs::Plan &plan, const Program &program, const RuntimeParts &runtime)
{
    Lines out;
    out.add("# Builds {}, a stream program exported by DANBI Studio.", c_string(plan.name));
    out.append(make_preamble);
    if (program.is_library)
        add_library(out, plan);
    else
        add_program(out, exported_program_name(plan));
    out.add("\nLIBRARIES :={}{}", plan.libraries.empty() ? "" : " ", fmt::join(plan.libraries, " "));
    if (const std::string advice = install_advice(plan.libraries); !advice.empty())
        out.add("PACKAGES := {}", advice);
    out.add("KERNEL_FLAGS := \\\n    {}", fmt::join(kernel_flags(), " \\\n    "));
    if (std::ranges::count(program.units, graphs::Language::cpp, &KernelUnit::language) > 0)
        out.add("CPP_KERNEL_FLAGS := {}", fmt::join(kernel_flags(graphs::Language::cpp), " "));
    std::string link_flags;
    for (const std::string &flag : plan.link_flags)
        link_flags += ' ' + recipe_flag(flag);
    out.add("LINK_FLAGS :={}", link_flags);
    out.add("KERNEL_LAUNCHER := sh runtime/{}\nLOOP_LINKER := sh runtime/{}", compile_script, link_script);
    for (const auto &[name, part] : runtime)
        if (!part.flags.empty())
            out.add("{}_FLAGS := {}", name, fmt::join(part.flags, " "));
    add_objects(out, program);
    out.append(rules);
    return out.text();
}

} // namespace danbi::codegen
