find_package(nlohmann_json REQUIRED)

danbi_add_test(history_tests SOURCES command_test.cpp database_test.cpp history_test.cpp
    LIBRARIES danbi_history danbi_test_support nlohmann_json::nlohmann_json)
add_dependencies(history_tests danbi)
