danbi_add_test(launch_tests
    SOURCES build_test.cpp cache_test.cpp messages_test.cpp staleness_test.cpp
    LIBRARIES danbi_launch danbi_test_support)
add_dependencies(launch_tests danbi)
