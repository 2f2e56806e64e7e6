cmake_minimum_required(VERSION 3.22)
project(fstore VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "A feature store for text classification in one SQLite file")

option(FSTORE_TESTS "Build the tests" OFF)
option(FSTORE_PYTHON "Build the Python package" OFF)
option(FSTORE_UNITY "Compile the files of each folder as one unit" ON)
option(FSTORE_WERROR "Treat compiler warnings as errors" OFF)
option(FSTORE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without fused multiply-adds, every instruction set rounds a sum of products alike.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 reports overlaps inside std::string that cannot happen
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wno-dangling-reference)  # it suspects any function that takes and gives a reference
endif()
if(FSTORE_WERROR)
  add_compile_options(-Werror)
endif()
if(FSTORE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/unity.cmake)

# The sources of the named folders under `root`.
function(folder_sources result root)
  list(TRANSFORM ARGN REPLACE "(.+)" "${root}/\\1/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

folder_sources(library_sources src * api/*)
list(FILTER library_sources EXCLUDE REGEX "/python/[^/]+$")
embed_files(embedded_source schema/*.sql queries/*.sql src/text/*.txt
            src/api/report/*.html src/api/report/*.css src/api/report/*.js
            OUTSIDE chart.js=${CHART_JS} chart.js.licence=${CHART_JS_LICENCE})
set(core_dependencies
  Boost::headers Eigen3::Eigen fmt::fmt ICU::uc nlohmann_json::nlohmann_json TBB::tbb
  PkgConfig::xxhash ${CLD2_LIBRARY} ${STEMMER_LIBRARY})
set(store_dependencies
  CLI11::CLI11 LibArchive::LibArchive LibXml2::LibXml2 simdjson::simdjson SQLiteCpp SQLite::SQLite3
  tomlplusplus::tomlplusplus)

add_library(fstore_objects OBJECT ${library_sources} ${embedded_source})
compile_by_folder(fstore_objects ${library_sources})
target_include_directories(fstore_objects PRIVATE src)
target_include_directories(fstore_objects SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
target_compile_definitions(fstore_objects PRIVATE
  FSTORE_VERSION="${PROJECT_VERSION}" FSTORE_STEMMER_VERSION="${STEMMER_VERSION}")
target_link_libraries(fstore_objects PRIVATE ${core_dependencies} ${store_dependencies})

# The library, with only what models in memory and the SQL functions need. It links no SQLite.
add_library(fstore_core STATIC $<TARGET_OBJECTS:fstore_objects>)
target_include_directories(fstore_core PUBLIC src)
target_compile_features(fstore_core PUBLIC cxx_std_20)
target_include_directories(fstore_core SYSTEM PUBLIC ${SQLite3_INCLUDE_DIRS})
target_link_libraries(fstore_core PUBLIC ${core_dependencies})

# The same library, for a program that also reads files and opens stores.
add_library(fstore_library INTERFACE)
target_link_libraries(fstore_library INTERFACE fstore_core ${store_dependencies})

add_executable(fstore src/main.cpp)
target_link_libraries(fstore PRIVATE fstore_library)

add_executable(generate_documents EXCLUDE_FROM_ALL tools/benchmark/generate.cpp)
target_include_directories(generate_documents PRIVATE src)
target_link_libraries(generate_documents PRIVATE fmt::fmt)

# The extension must use its host's SQLite, so an undefined symbol is an error. It is never
# unloaded, because its worker threads may outlive the connection.
add_library(fstore_extension MODULE src/extension.cpp)
set_target_properties(fstore_extension PROPERTIES OUTPUT_NAME fstore PREFIX "")
target_link_libraries(fstore_extension PRIVATE fstore_core)
target_link_options(fstore_extension PRIVATE LINKER:-z,defs LINKER:-z,nodelete)

include(cmake/encoder.cmake)
include(cmake/install.cmake)

if(FSTORE_PYTHON)
  include(cmake/python.cmake)
endif()

if(FSTORE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

add_subdirectory(tools/fuzz)
