# The Debian package, which `cpack` makes in the build folder.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME danbi-studio)
set(CPACK_PACKAGE_CONTACT "The DANBI Studio authors" CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "editor and runtime for parallel stream programs")
set(CPACK_PACKAGE_DESCRIPTION "Draw a stream program as kernels and queues, write the kernels in C or take
them from the library, and run it on all cores. Step it, profile it, and
export it as a C project that runs without the editor.")
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_files.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# dpkg-shlibdeps finds what the two programs link. But every run compiles and links a graph, so the tools and
# the headers of the runtime and of the built-in packs are needed as well. So is g++, with which exports and
# `--sanitize` compile the runtime.
set(depends g++ make pkgconf libboost-context-dev libhwloc-dev
    zlib1g-dev libpng-dev libsndfile1-dev libflac-dev libmpg123-dev libogg-dev libvorbis-dev libopus-dev
    "libjpeg62-turbo-dev | libjpeg-dev"
    libdeflate-dev libicu-dev libjansson-dev libssl-dev libxxhash-dev libzmq3-dev graphviz)
set(recommends python3-numpy cmake ffmpeg libpulse-dev libasound2-dev libsoapysdr-dev)
set(suggests bash-completion clangd gdb)
if(DANBI_STUDIO)
    list(APPEND depends qt6-qpa-plugins "qt6-svg-plugins | libqt6svg6 (<< 6.7)" fonts-dejavu-core)
    list(APPEND recommends fonts-inter)
endif()
if(TARGET danbi_runtime_mpi)
    list(APPEND recommends libopenmpi-dev openmpi-bin)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
list(JOIN recommends ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
list(JOIN suggests ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
