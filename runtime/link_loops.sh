#!/bin/sh
# Usage: sh link_loops.sh COMPILER FLAG... INPUT.o... -o OBJECT
#
# Joins loops.c and the kernels that it fuses into one ordinary object, with their code inlined into the loops.
# compile_kernel.sh has made the inputs. If the toolchain cannot optimise at link time, the loops call the
# kernels instead, which gives the same results.

count=$#
inputs=
previous=
for word; do
    case $previous:$word in
    -o:*) object=$word ;;
    *:-o) ;;
    *.o) inputs="$inputs$word
" ;;
    *) set -- "$@" "$word" ;;
    esac
    previous=$word
done
shift "$count"
IFS='
'
set -f
trap 'set +f; rm -f "$object".part*' EXIT

# The inputs are split at line ends only.
# shellcheck disable=SC2086
join() { "$@" -w -r -nostdlib $inputs; }

# clang's own link-time passes leave the items in memory, so it only merges the inputs, and then compiles that.
if "$@" --version | grep -q 'clang version'; then
    compile_ir() { "$@" -w -O3 -fPIC -ffp-contract=off -falign-loops=32 -fno-lto -c; }
    if join "$@" -flto -Wl,-plugin-opt=emit-llvm -o "$object.part" 2>/dev/null &&
        compile_ir "$@" -x ir "$object.part" -o "$object" 2>/dev/null; then
        exit 0
    fi
    bitcode=$inputs
    inputs=
    for input in $bitcode; do
        count=$((count + 1))
        compile_ir "$@" -x ir "$input" -o "$object.part$count" || exit
        inputs="$inputs$object.part$count$IFS"
    done
    join "$@" -fno-lto -o "$object"
    exit
fi

# A function in which the vectoriser has fused products and sums is compiled again without it: see
# compile_kernel.sh.
optimise() { join "$@" -flto -flto-partition=none -flinker-output=nolto-rel -o "$object" 2>/dev/null; }
find_fused() {
    code=$(objdump -d --no-show-raw-insn "$object" 2>/dev/null || "$("$@" -print-prog-name=objdump)" -d "$object") &&
        fused=$(printf '%s\n' "$code" | awk '
            /^[0-9a-f]+ <.*>:$/ { name = substr($2, 2, length($2) - 3) }
            /[ \t](vfmaddsub|vfmsubadd|fcmla)/ && !seen[name]++ { printf "%s%s", comma, name; comma = "," }')
}
if optimise "$@" && find_fused "$@"; then
    [ -n "$fused" ] || exit 0
    optimise "$@" "-fdisable-tree-vect=$fused" "-fdisable-tree-slp1=$fused" && find_fused "$@" && [ -z "$fused" ] && exit 0
fi
join "$@" -fno-lto -o "$object"
