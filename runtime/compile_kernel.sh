#!/bin/sh
# Usage: sh compile_kernel.sh COMPILER ARGUMENT... -o OBJECT
#
# Compiles a kernel so that -ffp-contract=off holds. The vectoriser of GCC 12.2 ignores that flag where sums and
# differences of products alternate, as in a complex product (GCC bug 107647). It fuses them in a loop's vector
# body but not in its tail, so a result would depend on where a batch ends. No flag turns off only that: -mno-fma
# makes fmaf a slow call and refuses intrinsics, and -fno-tree-vectorize slows every loop. So only a file whose
# code has such an instruction is compiled again.
#
# With -DDANBI_FUSED, the object is for link_loops.sh, which optimises it together with others.
# With -DDANBI_OWN_TYPES, it is a kernel in C++, whose classes are kept apart from those of the others.
# With -DDANBI_OWN_INLINES, it is unoptimised C, which gets a copy of each of its inline functions.

object=
previous=
is_fused=
has_own_types=
has_own_inlines=
for word; do
    [ "$word" != -DDANBI_FUSED ] || is_fused=yes
    [ "$word" != -DDANBI_OWN_TYPES ] || has_own_types=yes
    [ "$word" != -DDANBI_OWN_INLINES ] || has_own_inlines=yes
    [ "$previous" != -o ] || object=$word
    previous=$word
done

compile() (
    # With link-time optimisation alone, the object would hold no code to look at.
    if [ -z "$is_fused" ]; then
        set -- "$@" -fno-lto
    elif "$@" --version | grep -q 'clang version'; then
        exec "$@" -flto -Xclang -disable-llvm-passes
    else
        set -- "$@" -flto -ffat-lto-objects
    fi
    "$@" || exit
    if [ ! -f "$object" ] || grep -q 'clang version' "$object"; then
        exit 0
    fi

    # A cross compiler has an objdump of its own.
    code=$(objdump -d --no-show-raw-insn "$object" 2>/dev/null || "$("$@" -print-prog-name=objdump)" -d "$object") || exit
    has() { printf '%s\n' "$code" | grep -Eq "[[:space:]]($1)"; }
    has 'vfmaddsub|vfmsubadd|fcmla' || exit 0

    # A file that asks for no fused operation keeps its vectors. __FMA__ stays defined, so that a file whose
    # intrinsics depend on it fails here instead of taking another branch.
    if ! has 'vfn?m(add|sub)([0-9]|[ps][sd])|fcmla' && "$@" -mno-fma -mno-fma4 -mno-avx512f -D__FMA__ 2>/dev/null; then
        exit 0
    fi
    exec "$@" -w -fno-tree-vectorize -fno-tree-loop-vectorize -fno-tree-slp-vectorize
)

defined_symbols() { "$("$@" -print-prog-name=nm)" --defined-only "$object"; }

# Runs objcopy with the option $1, whose value is a file of the lines of standard input, unless there are none.
change_symbols() {
    option=$1
    shift
    cat >"$object.names"
    status=0
    [ ! -s "$object.names" ] || "$("$@" -print-prog-name=objcopy)" "$option=$object.names" "$object" || status=$?
    rm -f "$object.names"
    return $status
}

compile "$@" || exit
[ -f "$object" ] || exit 0

# In C, a plain inline function has code only where it is inlined, which nothing is without optimisation. So the file is compiled
# again by GNU's older rule, and the functions that this adds become its own. That rule drops an extern inline function, whose
# file does without the keyword instead.
if [ -n "$has_own_inlines" ]; then
    functions() { defined_symbols "$@" | awk '$2 == "T" { print $3 }'; }
    shared=$(functions "$@")
    "$@" -fno-lto -w -fgnu89-inline || exit
    if printf '%s' "$shared" | grep -qvxF "$(functions "$@")"; then
        "$@" -fno-lto -w -Dinline= || exit
    fi
    functions "$@" | grep -vxF "$shared" | change_symbols --localize-symbols "$@"
    exit
fi
[ -n "$has_own_types" ] || exit 0

# The linker keeps one copy of each inline function and virtual table of a name, though two kernels' `struct State` may
# differ. So each object gets names of its own for them. Variables stay shared, as C++ promises.
suffix=.own.$(cksum <"$object" | cut -d ' ' -f 1)
symbols=$(defined_symbols "$@") || exit
printf '%s\n' "$symbols" |
    awk -v suffix="$suffix" '($2 ~ /^[Wn]$/ && $3 ~ /^_Z/ || $2 == "V" && $3 ~ /^_ZT[VTCI]/) && !seen[$3]++ { print $3, $3 suffix }' |
    change_symbols --redefine-syms "$@"
