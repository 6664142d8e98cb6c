if(DANBI_STUDIO)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg GLOBAL)
endif()

add_subdirectory(launch)
add_subdirectory(cli)

if(DANBI_STUDIO)
    add_subdirectory(document)
    add_subdirectory(canvas)
    add_subdirectory(panels)
    add_subdirectory(shell)
endif()
