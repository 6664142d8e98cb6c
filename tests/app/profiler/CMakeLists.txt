danbi_add_test(profiler_test
    SOURCES advice_test.cpp diagnosis_test.cpp planted.cpp recorded_test.cpp stores_test.cpp timeline_test.cpp trace_test.cpp
        ../shell/studio_test.cpp
    LIBRARIES studio_driver danbi_test_support Qt6::Test)
add_dependencies(profiler_test danbi)
