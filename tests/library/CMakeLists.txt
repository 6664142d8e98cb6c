# Each test_NAME.py is one test, named Library.NAME. NumPy and SciPy are the references.
find_program(DANBI_PYTHON python3 HINTS /usr/bin REQUIRED) # the system's own sees the system's packages
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name ${file})
    add_test(NAME Library.${name}
        COMMAND ${DANBI_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(Library.${name} PROPERTIES
        TIMEOUT 900 ENVIRONMENT "DANBI_BUILD_DIR=${PROJECT_BINARY_DIR};OPENBLAS_NUM_THREADS=1")
endforeach()
