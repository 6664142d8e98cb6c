# shellcheck shell=bash
# Runs clang-tidy on the sources that have not passed it before.
#
# Most of its time goes to the headers of Qt, GoogleTest and the standard library, so the sources of one
# unity build are checked as one file. They are pasted together, since some checks look at no included file.
#
# A pass is remembered under a hash of all that decides it: the source, the project's headers that it
# includes, its flags, the settings and the tool's version. The checkout's place is no part of that, so
# all clones of a user share their results.

tidy_cache=${XDG_CACHE_HOME:-$HOME/.cache}/danbi-lint
tidy_dir=${build_dir:?}/lint
database=$tidy_dir/sources.json # a command for each source
units=$tidy_dir/compile_commands.json # a command for each file that clang-tidy reads

# files_with TEXT PATTERN... prints the files that hold the text, which may be none.
files_with() { git grep --untracked -lF -e "$1" -- "${@:2}" || (($? == 1)); }

# Prints a source through which a header is checked: its own if it has one, or else one that includes it.
source_of_header() {
    local includer
    if [[ -f ${1%.h}.cpp ]]; then
        echo "${1%.h}.cpp"
        return
    fi
    includer=$({
        files_with "#include \"$1\"" '*.c' '*.cpp' '*.h'
        files_with "#include <${1#runtime/include/}>" '*.c' '*.cpp' '*.h'
        files_with "#include \"${1#runtime/src/}\"" 'runtime/*.cpp' 'runtime/*.h'
        files_with "#include \"${1##*/}\"" "${1%/*}/*.[ch]" "${1%/*}/*.cpp"
        files_with "#include \"${1#plugins/*/}\"" 'plugins/*.c'
        files_with "../${1#plugins/}\"" 'plugins/*.[ch]'
    } | awk '/\.h$/ { header = $0; next } !source { source = $0 } END { print source ? source : header }')
    case $includer in
    '') echo "clang-tidy: skipped $1, which no source includes" >&2 ;;
    *.h) source_of_header "$includer" ;;
    *) echo "$includer" ;;
    esac
}

sources_of() {
    local file
    for file; do
        if [[ $file == *.h ]]; then source_of_header "$file"; else echo "$file"; fi
    done | sort -u
}

# Runs a build, and shows its output only if it fails.
build_quietly() { build "$@" >"$tidy_dir/build.log" 2>&1 || ! cat "$tidy_dir/build.log" >&2; }

# Prints CMake's commands with one for each member of a unity file, whose "output" names its target. They use
# no precompiled header, which only the compiler that made it can read.
cmake_commands() {
    jq -r '.[].file | select(contains("/Unity/"))' "$build_dir/compile_commands.json" |
        xargs -r -d '\n' grep -H '^#include' |
        jq --null-input --raw-input --slurpfile commands "$build_dir/compile_commands.json" '
            (reduce (inputs | split(":#include ")) as [$unity, $member] ({}; .[$unity] += [$member | fromjson])) as $members
            | $commands[0] | map(
                del(.output) | .command |= gsub(" -fpch-preprocess| -Winvalid-pch.*cmake_pch[.]hxx\"?| -o \\S+"; "")
                | .file as $unity
                | if $members[$unity] then
                    $members[$unity][] as $file
                    | {directory, $file, command: (.command | split($unity) | join($file)),
                       output: ($unity | capture("(?<target>[^/]+)[.]dir/Unity/").target)}
                  else . end)'
}

# commands_for SOURCE... reads compilation databases, and prints one that has a command for each source.
commands_for() {
    jq --slurp --arg root "${root:?}/" '
        ($ARGS.positional | map({key: ($root + .), value: true}) | from_entries) as $wanted
        | add | map(select($wanted[.file])) | unique_by(.file)' --args "$@"
}

# Prints those of the sources that the database has no command for.
without_command() {
    jq -r --arg root "$root/" '($ARGS.positional - map(.file | ltrimstr($root)))[]' --args "$@" <"$database"
}

# Prints the manifest or the graphs that may use a kernel's source, which are those beside it.
graphs_using() {
    local source
    for source; do
        compgen -G "${source%/*}/pack.toml" || compgen -G "${source%/*}/*.danbi" || true
    done | sort -u
}

# A host.c uses the graph beside it as a library, whose header the export writes.
add_host_command() {
    local library=${1%/*}/.danbi/library
    "$build_dir/bin/danbi" export --library "$1" "$library" >"$tidy_dir/stubs.log" 2>&1 ||
        ! cat "$tidy_dir/stubs.log" >&2 || return
    jq --null-input --arg root "$root" --arg file "$root/${1%/*}/host.c" --arg headers "$root/$library/include" \
        '[{directory: $root, $file, arguments: ["cc", "-std=gnu11", "-Wall", "-I", $headers, "-c", $file]}]' \
        >"$library.json"
    databases+=("$library.json")
}

# CMake does not know kernels. `danbi stubs` generates their headers and says how they are compiled.
add_kernel_commands() {
    local unknown graphs graph databases=("$tidy_dir/cmake.json")
    mapfile -t unknown < <(without_command "$@" | grep -E '\.c(pp)?$')
    mapfile -t graphs < <(graphs_using "${unknown[@]}")
    ((${#graphs[@]})) || return 0
    build_quietly danbi || return
    for graph in "${graphs[@]}"; do
        "$build_dir/bin/danbi" stubs "$graph" >"$tidy_dir/stubs.log" 2>&1 || ! cat "$tidy_dir/stubs.log" >&2 || return
        databases+=("${graph%/*}/.danbi/compile_commands.json")
        [[ ! -f ${graph%/*}/host.c ]] || add_host_command "$graph" || return
    done
    cat "${databases[@]}" | commands_for "$@" >"$database"
}

# A source that nothing compiles must not pass unseen.
report_unknown_sources() {
    local source status=0
    while read -r source; do
        if [[ $source == tests/bench/peers/* ]]; then
            echo "clang-tidy: skipped $source until ./run bench has installed its library"
        else
            echo "$source: error: no CMake target compiles this, and no graph uses it" >&2
            status=1
        fi
    done < <(without_command "$@")
    return $status
}

# paste_sources UNIT SOURCE... The #undef makes readability-duplicate-include start afresh.
paste_sources() { awk 'FNR == 1 { print "#undef NEXT_SOURCE // " FILENAME } 1' "${@:2}" >"$1"; }

# Writes one file for each target of which several sources are wanted, and the commands for all files.
make_units() {
    local fields
    jq --arg folder "$tidy_dir" 'group_by(.output // .file) | map(.[0].file as $first
        | (if length > 1 then "\($folder)/\(.[0].output).cpp" else $first end) as $file
        | {sources: map(.file), entry: (.[0] | .file = $file | (.command | strings) |= (split($first) | join($file)))})
        ' "$database" >"$tidy_dir/groups.json"
    jq 'map(.entry)' "$tidy_dir/groups.json" >"$units"
    jq -r --arg root "$root/" '.[] | select(.sources[1]) | [.entry.file, (.sources[] | ltrimstr($root))] | @tsv' \
        "$tidy_dir/groups.json" | while IFS=$'\t' read -ra fields; do paste_sources "${fields[@]}"; done
}

# with_source_lines UNIT turns the places in a pasted file into those in its sources.
with_source_lines() {
    awk -F: -v OFS=: -v unit="$root/$1" '
        NR == FNR { if (sub(/^#undef NEXT_SOURCE \/\/ /, "")) { source = $0; start = FNR }
                    if (source) place[FNR] = source ":" (FNR - start); next }
        $1 == unit && $2 in place { $0 = place[$2] substr($0, length($1 $2) + 2) }
        !/warnings? generated\.$/' "$1" -
}

# Prints, for each source, a line with its path, its flags and the files that it reads, between tabs.
describe_sources() {
    "$(llvm_tool clang-scan-deps)" -compilation-database "$units" -format experimental-full |
        jq -r --arg root "$root" --slurpfile database "$units" '
            ($database[0] | map({key: .file, value: (.command // (.arguments | join(" ")))}) | from_entries) as $commands
            | ."translation-units"[].commands[0]
            | [(."input-file" | ltrimstr($root + "/")),
               ($commands[."input-file"] | split($root) | join("") | gsub(" -I\\S*"; "")),
               (."file-deps"[] | select(startswith($root) or (startswith("/usr/") or startswith("/lib") | not)))]
            | join("\t")'
}

# Prints a key and a path for each source that has no remembered pass, each ended by a zero byte.
unchecked_sources() {
    local settings fields key
    settings=$("$clang_tidy" --version | grep -i version && cat .clang-tidy)
    while IFS=$'\t' read -ra fields; do
        read -r key _ < <({
            printf '%s\n' "$settings" "${fields[@]:0:2}"
            cat "${fields[@]:2}"
        } | sha256sum)
        [[ -e $tidy_cache/$key ]] || printf '%s\0' "$key" "${fields[0]}"
    done
}

# tidy_one KEY SOURCE
tidy_one() {
    local findings
    if findings=$("$clang_tidy" -p "$tidy_dir" --quiet --extra-arg=-Wno-unknown-warning-option "$2" 2>&1); then
        touch "$tidy_cache/$1"
        echo "clang-tidy: $2"
    else
        with_source_lines "$2" <<<"$findings" >&2
        return 1
    fi
}

# tidy FILE...
tidy() {
    local sources status=0
    clang_tidy=$(llvm_tool clang-tidy)
    mkdir -p "$tidy_dir" "$tidy_cache"
    find "$tidy_cache" -type f -mtime +60 -delete

    sources_of "$@" >"$tidy_dir/wanted" || return
    mapfile -t sources <"$tidy_dir/wanted"
    build_quietly compile_commands || return
    cmake_commands >"$tidy_dir/cmake.json" || return
    commands_for "${sources[@]}" <"$tidy_dir/cmake.json" >"$database" || return
    add_kernel_commands "${sources[@]}" || return
    make_units || return
    describe_sources >"$tidy_dir/sources" || return

    export -f tidy_one with_source_lines
    export root clang_tidy tidy_dir tidy_cache
    unchecked_sources <"$tidy_dir/sources" | xargs -0 -r -n 2 -P "$(nproc)" bash -c 'tidy_one "$@"' tidy_one ||
        status=1
    report_unknown_sources "${sources[@]}" || status=1
    return $status
}
