#!/bin/sh
# Usage: sh fingerprint.sh COMPILER [FLAG...]
#
# Prints a checksum of all that decides the runtime's code: its sources, the compiler, and the versions of the system's
# libraries. An export links its prebuilt runtime where that has the same checksum. With any flag, it prints nothing.

case " $*" in *' -'*) exit 0 ;; esac
{
    printf '#include <%s>\n' version hwloc.h boost/version.hpp | "$@" -std=c++20 -x c++ -E -dM - | LC_ALL=C sort
    cd "$(dirname "$0")" && find include src -name '*.h' -o -name '*.cpp' | LC_ALL=C sort | xargs cat
} 2>/dev/null | cksum
