# One libFuzzer program for each source here, named fuzz_NAME. tools/fuzz/run builds and runs them.
file(GLOB fuzzers CONFIGURE_DEPENDS *.cpp)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(fuzz_${name} PRIVATE fstore_library -fsanitize=fuzzer)
endforeach()
