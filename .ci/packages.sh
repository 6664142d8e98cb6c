# shellcheck shell=bash
# What each command of ./run needs from the system, and how to get it.
#
# An entry is "PACKAGES PROBE". PACKAGES is a Debian package, or several between bars of which the first
# that exists will do. On other systems PROBE, a program or a header, tells whether it is there; an entry
# without one is not asked for there.

# Releases of LLVM that understand our settings, best first. 22 is several times faster than those before
# it, and formatting differs a little from one release to the next.
llvm_versions=(22 {30..23} 21 20 19)

llvm_packages() {
    local IFS='|'
    echo "${llvm_versions[*]/#/$1-}"
}

export build_packages=(
    "g++ c++"
    "make make"
    "cmake cmake"
    "ninja-build ninja"
    "pkgconf pkg-config"
    "graphviz dot"
    "libboost-context-dev boost/context/fiber.hpp"
    "libhwloc-dev hwloc.h"
    "libtomlplusplus-dev toml++/toml.h"
    "nlohmann-json3-dev nlohmann/json.hpp"
    "libcli11-dev CLI/CLI.hpp"
    "libfmt-dev fmt/core.h"
    "libxxhash-dev xxhash.h"
    "libicu-dev unicode/ucnv.h"
    "libsqlite3-dev sqlite3.h"
    "qt6-base-dev QtWidgets/qwidget.h"
    "libgl-dev GL/gl.h"
    "qt6-svg-dev QtSvg/qsvgrenderer.h"
    "libqscintilla2-qt6-dev Qsci/qsciscintilla.h"
    "libkissfft-dev kissfft/kissfft.hh"
    "qt6-qpa-plugins"
    "qt6-svg-plugins|libqt6svg6"
    "fonts-inter"
    "fonts-dejavu-core"
)
# Only the graphs that use a library kernel need its library, and only Python needs NumPy, so the build goes on without these.
export pack_packages=(
    "zlib1g-dev zlib.h"
    "libpng-dev png.h"
    "libjpeg-dev jpeglib.h"
    "ffmpeg ffmpeg"
    "libsndfile1-dev sndfile.h"
    "libflac-dev FLAC/stream_decoder.h"
    "libmpg123-dev mpg123.h"
    "libvorbis-dev vorbis/vorbisenc.h"
    "libopus-dev opus/opus.h"
    "libjansson-dev jansson.h"
    "libssl-dev openssl/evp.h"
    "libdeflate-dev libdeflate.h"
    "python3-numpy"
    "libpulse-dev pulse/pulseaudio.h"
    "libasound2-dev alsa/asoundlib.h"
    "libsoapysdr-dev SoapySDR/Device.h"
    "libzmq3-dev zmq.h"
)
export package_packages=(
    "libopenmpi-dev mpi.h"
    "dpkg-dev"
    "file file"
)
export test_packages=(
    "${pack_packages[@]}"
    "${package_packages[@]}"
    "libgtest-dev gtest/gtest.h"
    "libgmock-dev gmock/gmock.h"
    "librapidcheck-dev rapidcheck.h"
    "spin spin"
    "python3-pytest python3"
    "python3-scipy"
    "python3-soundfile"
    "pulseaudio pulseaudio"
    "pulseaudio-utils parec"
    "libasound2-plugins"
    "gnuradio gnuradio-config-info"
    "python3-zmq"
    "flac flac"
    "lame lame"
    "python3-pil"
    "python3-jsonschema"
    "python3-defusedxml"
    "python3-pip"
    "python3-nbclient"
    "python3-ipykernel"
    "python3-matplotlib"
    "clang clang"
    "clangd clangd"
    "gdb gdb"
    "openmpi-bin mpirun"
    "iproute2 ip"
    "locales localedef"
    "git git"
    "ccache"
    "mold"
)
export lint_packages=(
    "$(llvm_packages clang-format) clang-format"
    "$(llvm_packages clang-tidy) clang-tidy"
    "shellcheck shellcheck"
    "python3-venv python3"
    "mypy mypy"
    "jq jq"
)
export fuzz_packages=(
    "$(llvm_packages clang) clang"
    "$(llvm_packages libclang-rt | sed -E 's/[0-9]+/&-dev/g')"
)
export bench_packages=(
    "libtbb-dev oneapi/tbb.h"
    "gnuradio-dev gnuradio/top_block.h"
    "libspdlog-dev spdlog/spdlog.h"
    "libvolk-dev|libvolk2-dev volk/volk.h"
    "libfftw3-dev fftw3.h"
    "libsoxr-dev soxr.h"
    "pigz pigz"
    "mawk mawk"
    "time /usr/bin/time"
)

# Prints the name under which the best release of an LLVM tool runs.
llvm_tool() {
    local version
    for version in "${llvm_versions[@]}"; do
        command -v "$1-$version" && return
    done
    command -v "$1"
}

# install_python_package NAME VERSION LINK makes LINK a folder for PYTHONPATH that holds a package which Debian lacks.
install_python_package() {
    local folder=${XDG_CACHE_HOME:-$HOME/.cache}/danbi-$1-$2
    if [[ ! -d $folder/$1 ]]; then
        echo "Installing $1 $2 into $folder" >&2
        /usr/bin/python3 -m pip install --quiet --no-deps --target "$folder" "$1==$2" >&2
    fi
    ln -sfn "$folder" "$3"
}

is_debian() { [[ -f /etc/debian_version ]] && command -v apt-get >/dev/null; }

has_package() {
    local choices
    IFS='|' read -ra choices <<<"$1"
    [[ $(dpkg-query --show --showformat='<${db:Status-Status}>' "${choices[@]}" 2>/dev/null) == *'<installed>'* ]]
}

has_probe() {
    local prefixes
    IFS=: read -ra prefixes <<<"/usr:/usr/local:${CMAKE_PREFIX_PATH:-}"
    case $1 in
    '') ;;
    *.h | *.hpp) [[ -n $(find "${prefixes[@]/%//include}" -path "*/$1" -print -quit 2>/dev/null) ]] ;;
    *) llvm_tool "$1" >/dev/null ;;
    esac
}

# Prints the first choice that this release of Debian has. If it has none, apt will say so of the last.
choose_package() {
    local choices choice
    IFS='|' read -ra choices <<<"$1"
    for choice in "${choices[@]}"; do
        [[ $(LC_ALL=C apt-cache policy "$choice") =~ Candidate:\ [0-9] ]] && break
    done
    echo "$choice"
}

install_packages() {
    local as_root=() chosen=() packages
    echo "Installing ${*%%|*}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || {
            echo "run: there is no sudo here. As root, run: apt-get install ${*%%|*}" >&2
            exit 1
        }
        as_root=(sudo)
    fi
    # One unreachable repository of the user's need not stop us.
    "${as_root[@]}" apt-get update -qq >&2 || true
    for packages; do
        chosen+=("$(choose_package "$packages")")
    done
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${chosen[@]}" >&2
}

# require ENTRY... installs those that are missing, or says which they are and exits.
require() {
    local missing=() entry packages probe
    for entry; do
        read -r packages probe <<<"$entry"
        if is_debian; then
            has_package "$packages" || missing+=("$packages")
        else
            has_probe "$probe" || missing+=("$probe (${packages%%|*} on Debian)")
        fi
    done
    ((${#missing[@]})) || return 0
    if ! is_debian; then
        echo "run: install these with your system's package manager, then run this again:" >&2
        printf '  %s\n' "${missing[@]}" >&2
        exit 1
    fi
    install_packages "${missing[@]}"
}
