# The package finds the command in a folder above itself, so it lies inside the prefix, as it does in the build folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/danbi ${PROJECT_BINARY_DIR}/python/danbi SYMBOLIC)

# A wheel takes the package from pyproject.toml.
if(NOT SKBUILD)
    install(DIRECTORY danbi DESTINATION lib/python3/dist-packages
        FILES_MATCHING PATTERN *.py PATTERN py.typed PATTERN __pycache__ EXCLUDE)
endif()
