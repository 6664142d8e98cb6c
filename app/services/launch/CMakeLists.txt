danbi_add_library(danbi_launch danbi_codegen)
list(JOIN MPI_C_LIBRARIES " " mpi_libraries)
target_compile_definitions(danbi_launch PRIVATE DANBI_MPI_LIBRARIES="${mpi_libraries}")

# The layout that resources.cpp looks for, made of links so that an edit needs no copy.
set(shared ${PROJECT_BINARY_DIR}/share/danbi)
file(MAKE_DIRECTORY ${shared})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${shared}/runtime SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/plugins ${shared}/packs SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/graphs/examples ${shared}/examples SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/LICENSE ${shared}/LICENSE SYMBOLIC)
