if(DANBI_STUDIO)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg GLOBAL)
    # Qt 6.4's moc cannot parse libstdc++'s <concepts>, so it is told that it has seen it. The tests too.
    set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)
    set(CMAKE_AUTOMOC_MOC_OPTIONS ${CMAKE_AUTOMOC_MOC_OPTIONS} PARENT_SCOPE)
endif()

add_subdirectory(launch)
add_subdirectory(history)
add_subdirectory(cli)

if(DANBI_STUDIO)
    add_subdirectory(session)
    add_subdirectory(document)
    add_subdirectory(canvas)
    add_subdirectory(panels)
    add_subdirectory(viewers)
    add_subdirectory(shell)
endif()
