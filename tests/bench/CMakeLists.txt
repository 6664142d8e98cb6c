if(DANBI_STUDIO AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/editor/CMakeLists.txt)
    add_subdirectory(editor)
endif()
