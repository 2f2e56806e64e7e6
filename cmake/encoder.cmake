# The two plugins that the library loads when an encoder is used. See src/encoder/plugin.h.
find_package(CURL 7.85 REQUIRED)
find_library(DNNL_LIBRARY dnnl REQUIRED)
set(plugin_sources ${PROJECT_SOURCE_DIR}/src/encoder/plugins)

# Builds fstore-NAME.so in the top build folder.
function(add_plugin name)
  add_library(fstore_${name} MODULE ${ARGN})
  set_target_properties(fstore_${name} PROPERTIES OUTPUT_NAME fstore-${name} PREFIX "")
  target_include_directories(fstore_${name} PRIVATE src)
  add_dependencies(fstore_core fstore_${name})
  # A program looks for the plugins beside itself.
  foreach(folder tests tools/fuzz)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/fstore-${name}.so
         ${PROJECT_BINARY_DIR}/${folder}/fstore-${name}.so SYMBOLIC)
  endforeach()
endfunction()

add_plugin(http ${plugin_sources}/http.cpp)
target_link_libraries(fstore_http PRIVATE CURL::libcurl)

add_plugin(network ${plugin_sources}/linear.cpp ${plugin_sources}/network.cpp src/base/memory.cpp)
target_link_libraries(fstore_network PRIVATE ${DNNL_LIBRARY} gomp)

# Compiles the kernels for one instruction set, which the flags after its name choose.
function(add_kernels name)
  add_library(${name}_kernels OBJECT ${plugin_sources}/kernels.cpp)
  target_include_directories(${name}_kernels PRIVATE src)
  target_compile_definitions(${name}_kernels PRIVATE FSTORE_KERNELS=${name}_kernels)
  target_compile_options(${name}_kernels PRIVATE -ffp-contract=fast ${ARGN})
  target_link_libraries(fstore_network PRIVATE ${name}_kernels)
endfunction()

add_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_kernels(avx2 -mavx2 -mfma)
  add_kernels(avx512 -march=cascadelake -mprefer-vector-width=512)
endif()

set_source_files_properties(src/encoder/bert.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
target_link_libraries(fstore_core PUBLIC simdjson::simdjson ${CMAKE_DL_LIBS})

add_executable(embed_texts EXCLUDE_FROM_ALL tools/benchmark/embed_texts.cpp)
target_link_libraries(embed_texts PRIVATE fstore_library)
