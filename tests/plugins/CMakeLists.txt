danbi_add_test(plugin_tests SOURCES *.cpp LIBRARIES danbi_test_support)
add_dependencies(plugin_tests danbi)
