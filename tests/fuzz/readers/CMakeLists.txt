# Compiles the io pack's own C for one item type, with a small stand-in for its generated header.
function(danbi_add_fuzzed_reader kernel type item)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${kernel}_${type})
    configure_file(kernel.gen.h.in ${folder}/io_${kernel}.gen.h @ONLY)
    add_library(danbi_fuzzed_${kernel}_${type} OBJECT reader.c)
    target_compile_definitions(danbi_fuzzed_${kernel}_${type} PRIVATE READER_SOURCE="plugins/io/${kernel}.c")
    target_include_directories(danbi_fuzzed_${kernel}_${type} PRIVATE
        ${folder} ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
    target_sources(danbi_fuzzed_readers PRIVATE $<TARGET_OBJECTS:danbi_fuzzed_${kernel}_${type}>)
endfunction()

add_library(danbi_fuzzed_readers STATIC reading.cpp)
target_include_directories(danbi_fuzzed_readers PUBLIC ${PROJECT_SOURCE_DIR}/runtime/include)
find_package(ICU REQUIRED COMPONENTS uc)
target_link_libraries(danbi_fuzzed_readers PUBLIC m ICU::uc)

danbi_add_fuzzed_reader(read_text u8 uint8_t)
danbi_add_fuzzed_reader(read_lines u8 uint8_t)
foreach(kernel read_csv read_numbers)
    danbi_add_fuzzed_reader(${kernel} f64 double)
    danbi_add_fuzzed_reader(${kernel} i16 int16_t)
endforeach()

foreach(name text csv numbers)
    danbi_add_fuzzer(${name} SOURCES ${name}.cpp LIBRARIES danbi_fuzzed_readers)
endforeach()
