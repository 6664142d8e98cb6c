danbi_add_test(end_to_end_tests
    SOURCES endings_test.cpp export_test.cpp graphs.cpp streams_test.cpp values_test.cpp
    LIBRARIES danbi_launch danbi_test_support)
target_compile_definitions(end_to_end_tests PRIVATE CCACHE_PROGRAM="$<$<BOOL:${CCACHE}>:${CCACHE}>")
add_dependencies(end_to_end_tests danbi danbi_checked_runtime_address danbi_checked_runtime_thread)

if(TARGET danbi_runtime_mpi)
    danbi_add_test(rank_tests SOURCES graphs.cpp ranks_test.cpp LIBRARIES danbi_launch danbi_test_support)
    add_dependencies(rank_tests danbi danbi_runtime_mpi)
endif()
