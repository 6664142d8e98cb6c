danbi_add_test(graphs_tests SOURCES *.cpp LIBRARIES danbi_graphs danbi_test_support)
danbi_add_python_tests(Graphs)
