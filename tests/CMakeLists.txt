find_package(doctest REQUIRED)

add_library(test_support OBJECT main.cpp)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
target_sources(test_support PRIVATE ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC fstore_library doctest::doctest)
target_compile_definitions(test_support
  PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  PRIVATE FSTORE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FSTORE_BINARY_DIR="${PROJECT_BINARY_DIR}")

# One program per folder, named FOLDER_tests.
foreach(folder base text read terms encoder features learn evaluate audit store end_to_end faults experiments corpora)
  folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR} ${folder})
  if(sources)
    add_executable(${folder}_tests ${sources})
    compile_by_folder(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_support)
    # The tests' own code needs no optimising, and compiles in half the time without.
    target_compile_options(${folder}_tests PRIVATE -O0)
    if(folder MATCHES "end_to_end|faults|experiments|corpora")
      add_dependencies(${folder}_tests fstore fstore_extension)
    endif()
    if(NOT folder STREQUAL end_to_end)
      add_test(NAME ${folder} COMMAND ${folder}_tests)
      set_tests_properties(${folder} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
  endif()
endforeach()

# The longest program runs in two halves, which start first so that no core waits for them.
set(first_half "*/end_to_end/a*,*/end_to_end/c*,*/end_to_end/d*,*/end_to_end/e*,*/end_to_end/f*,*/end_to_end/l*")
add_test(NAME end_to_end_1 COMMAND end_to_end_tests --source-file=${first_half})
add_test(NAME end_to_end_2 COMMAND end_to_end_tests --source-file-exclude=${first_half})
set_tests_properties(end_to_end_1 end_to_end_2 PROPERTIES SKIP_RETURN_CODE 77 COST 1000)

# The program of docs/library.md, built as the page shows it.
set(page ${PROJECT_SOURCE_DIR}/docs/library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} example)
string(REGEX REPLACE ".*```cpp([^`]*)```.*" "\\1" example "${example}")
file(CONFIGURE OUTPUT library_example.cpp CONTENT "${example}" @ONLY)
add_executable(library_example ${CMAKE_CURRENT_BINARY_DIR}/library_example.cpp)
target_link_libraries(library_example PRIVATE fstore_library)
add_test(NAME library_example COMMAND library_example)
set_tests_properties(library_example PROPERTIES PASS_REGULAR_EXPRESSION "^delivery\n$")

# Preloaded into the command by the tests of faults.
add_library(fault_injector MODULE faults/injector/injector.cpp)
target_link_libraries(fault_injector PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(faults_tests fault_injector)
add_dependencies(end_to_end_tests fault_injector)
add_library(other_stemmer MODULE faults/other_stemmer/other_stemmer.cpp)
target_link_libraries(other_stemmer PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(faults_tests other_stemmer)

pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
target_link_libraries(encoder_tests PRIVATE PkgConfig::httplib)
# Processors without VNNI take other paths through oneDNN and through the kernels.
foreach(set AVX512_CORE AVX2 SSE41)
  add_test(NAME encoder_${set} COMMAND encoder_tests --test-suite=arithmetic)
  set_tests_properties(encoder_${set} PROPERTIES ENVIRONMENT DNNL_MAX_CPU_ISA=${set})
endforeach()
