# What `cmake --install` puts where. The programs find the rest from their own place (app/services/launch/resources.h),
# so the folders below the prefix are fixed, and the prefix may be moved.
set(root ${PROJECT_SOURCE_DIR})
set(made ${CMAKE_CURRENT_BINARY_DIR})

set(programs danbi)
if(DANBI_STUDIO)
    list(APPEND programs danbi-studio)
    install(FILES desktop/danbi-studio.desktop DESTINATION share/applications)
    install(FILES desktop/danbi-studio.xml DESTINATION share/mime/packages)
    install(FILES icons/danbi-studio.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()
install(TARGETS ${programs} DESTINATION bin)

# The runtime, for `danbi run` and for other projects.
foreach(runtime IN ITEMS danbi_runtime danbi_runtime_mpi)
    if(TARGET ${runtime})
        install(TARGETS ${runtime} DESTINATION lib)
    endif()
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/lib/danbi_runtime.fingerprint DESTINATION lib)
install(DIRECTORY ${root}/runtime/include/ DESTINATION include FILES_MATCHING PATTERN *.h)

list(JOIN DANBI_KERNEL_FLAGS " " kernel_flags)
set(modules danbi)
if(TARGET danbi_runtime_mpi)
    list(APPEND modules danbi-mpi)
endif()
foreach(module IN LISTS modules)
    configure_file(package/${module}.pc.in ${module}.pc @ONLY)
    install(FILES ${made}/${module}.pc DESTINATION lib/pkgconfig)
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(DanbiConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(package/DanbiConfig.cmake.in DanbiConfig.cmake @ONLY)
install(FILES ${made}/DanbiConfig.cmake ${made}/DanbiConfigVersion.cmake DESTINATION lib/cmake/Danbi)

# Sources only: a checkout also holds what its examples have written, and what clangd needs.
set(sources FILES_MATCHING REGEX "\\.(c|cpp|h|inc|py|danbi|toml|cmake|sh)$" PATTERN CMakeLists.txt PATTERN parts.txt
    PATTERN py.typed PATTERN .danbi EXCLUDE PATTERN .cache EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN *-export EXCLUDE)
install(DIRECTORY ${root}/runtime/ DESTINATION share/danbi/runtime ${sources})
install(DIRECTORY ${root}/plugins/ DESTINATION share/danbi/packs ${sources})
install(DIRECTORY ${root}/graphs/examples/ DESTINATION share/danbi/examples ${sources})
install(FILES ${root}/LICENSE DESTINATION share/danbi)
install(FILES schemas/danbi.schema.json DESTINATION share/danbi/schemas OPTIONAL)
install(FILES ${root}/README.md ${root}/CHANGELOG.md ${root}/LICENSE DESTINATION share/doc/danbi-studio)
install(DIRECTORY ${root}/docs DESTINATION share/doc/danbi-studio)

# The man pages and the completions.
file(GLOB generator CONFIGURE_DEPENDS manual/*)
list(TRANSFORM programs REPLACE .+ "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE program_files)
list(TRANSFORM programs REPLACE .+ "${made}/manual/\\0.1" OUTPUT_VARIABLE pages)
add_custom_command(OUTPUT ${pages}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/manual/generate.sh ${PROJECT_VERSION} manual ${program_files}
    DEPENDS ${programs} ${generator}
    COMMENT "Writing the man pages and completions"
    VERBATIM)
add_custom_target(manual ALL DEPENDS ${pages})
install(FILES ${pages} DESTINATION share/man/man1)
foreach(program IN LISTS programs)
    install(FILES ${made}/manual/bash/${program} DESTINATION share/bash-completion/completions)
    install(FILES ${made}/manual/zsh/_${program} DESTINATION share/zsh/site-functions)
    install(FILES ${made}/manual/fish/${program}.fish DESTINATION share/fish/vendor_completions.d)
endforeach()

include(package/debian.cmake)
