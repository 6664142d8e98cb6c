# The packs audio, radio and net, against a private sound server, a SoapySDR driver and GNU Radio's own blocks.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SOAPY_SDR QUIET IMPORTED_TARGET SoapySDR)
if(SOAPY_SDR_FOUND)
    add_library(replay_radio MODULE replay_radio.cpp)
    target_link_libraries(replay_radio PRIVATE PkgConfig::SOAPY_SDR)
    # The project's link options are for the linker of its programs, which a module does not get.
    set_target_properties(replay_radio PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/radios LINK_OPTIONS "")
endif()

danbi_add_python_tests(Devices)
