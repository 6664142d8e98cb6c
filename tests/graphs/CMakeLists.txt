find_package(nlohmann_json REQUIRED)

danbi_add_test(graphs_tests
    SOURCES
        check_test.cpp
        edits_test.cpp
        expression_test.cpp
        fixture.cpp
        layout_test.cpp
        plan_test.cpp
        ranks_test.cpp
        rates_test.cpp
        reader_test.cpp
        round_trip_test.cpp
        schema_test.cpp
        writer_test.cpp
    LIBRARIES danbi_graphs danbi_test_support nlohmann_json::nlohmann_json)
danbi_add_python_tests(Graphs)
