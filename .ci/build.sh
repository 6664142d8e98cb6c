# shellcheck shell=bash
# Configures and builds in build/, and leaves alone whatever its owner has set there.

build_dir=${root:?}/build

# configure [OPTION...] makes sure that build/ exists and has these CMake options on.
configure() {
    local flags=() option
    if [[ ! -f $build_dir/CMakeCache.txt ]]; then
        flags+=(-G Ninja -DDANBI_TESTS=OFF ${DANBI_BATCH_SIZE:+"-DCMAKE_UNITY_BUILD_BATCH_SIZE=$DANBI_BATCH_SIZE"})
        if command -v mold >/dev/null; then
            flags+=(-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold)
        fi
    fi
    for option; do
        grep -qsix "$option:BOOL=ON" "$build_dir/CMakeCache.txt" || flags+=("-D$option=ON")
    done
    # A build that was configured before MPI was installed has not seen it.
    if grep -qs '^MPI_C_COMPILER:FILEPATH=.*NOTFOUND' "$build_dir/CMakeCache.txt" && command -v mpicc >/dev/null; then
        flags+=(-U 'MPI_*')
    fi
    # A configuration that failed leaves its cache but nothing to build with.
    if ((${#flags[@]})) || [[ ! -f $build_dir/build.ninja && ! -f $build_dir/Makefile ]]; then
        cmake -S "$root" -B "$build_dir" "${flags[@]}"
    fi
}

# build TARGET...
build() {
    cmake --build "$build_dir" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
}
