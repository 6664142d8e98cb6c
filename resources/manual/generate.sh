#!/bin/sh
# Makes the man pages and the shell completions from the programs' own --help, so that they cannot fall behind.
# Usage: generate.sh VERSION FOLDER DANBI [DANBI_STUDIO]
set -eu

here=$(dirname "$0")
version=$1 folder=$2 danbi=$3 studio=${4:-}
export LC_ALL=C

# describe NAME WORD... prints the table of one --help.
describe() {
    name=$1
    shift
    help=$("$@" --help)
    printf '%s\n' "$help" | awk -v command="$name" -f "$here/table.awk"
}

# render FORMAT PROGRAM TEMPLATE
render() {
    awk -F '\t' -v program="$2" -v version="$version" -f "$here/rows.awk" -f "$here/$1.awk" \
        "$folder/$2.tsv" "$here/$3.in"
}

render_all() {
    render man "$1" "$1.1" >"$folder/$1.1"
    render bash "$1" bash >"$folder/bash/$1"
    render zsh "$1" zsh >"$folder/zsh/_$1"
    render fish "$1" fish >"$folder/fish/$1.fish"
}

mkdir -p "$folder/bash" "$folder/zsh" "$folder/fish"
describe '' "$danbi" >"$folder/danbi.tsv"
commands=$(awk -F '\t' '$2 == "command" { print $3 }' "$folder/danbi.tsv")
for command in $commands; do
    describe "$command" "$danbi" "$command" >>"$folder/danbi.tsv"
done
render_all danbi

if [ -n "$studio" ]; then
    XDG_RUNTIME_DIR=$(mktemp -d) # or Qt makes one of its own, and says so
    export XDG_RUNTIME_DIR
    trap 'rm -r "$XDG_RUNTIME_DIR"' EXIT
    describe '' "$studio" >"$folder/danbi-studio.tsv"
    render_all danbi-studio
fi
