find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

danbi_add_library(danbi_codegen danbi_graphs)
target_include_directories(danbi_codegen SYSTEM PRIVATE ${ICU_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})

# The flags that shape a kernel's code, for the generator, the installed packages and the benchmarks' peers.
# A short loop that straddles two cache lines runs slower, and a large frame must not jump over its stack's
# guard page.
set(code_flags -ffp-contract=off -falign-loops=32 -fstack-clash-protection)
set(DANBI_KERNEL_FLAGS ${code_flags} PARENT_SCOPE)
list(JOIN code_flags "\",\"" listed_flags)
target_compile_definitions(danbi_codegen PRIVATE "DANBI_KERNEL_FLAGS=\"${listed_flags}\"")
