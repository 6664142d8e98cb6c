# The instruments, fed by hand. Probes on a real run are in tests/app/shell.
danbi_add_test(viewers_test
    SOURCES instruments_test.cpp
    LIBRARIES danbi_viewers Qt6::Test)
