# The Python package, as the install component `python`. pyproject.toml turns this on.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 REQUIRED CONFIG)

# In nanobind's split mode, one module of the stable ABI serves Python 3.11 and later.
nanobind_add_module(python_module src/python/module.cpp src/python/watch.cpp
                    BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK)
set_target_properties(python_module PROPERTIES OUTPUT_NAME core)
target_link_libraries(python_module PRIVATE fstore_library)
target_link_options(python_module PRIVATE LINKER:--as-needed)

add_executable(python_command src/python/command.cpp src/python/worker.cpp)
set_target_properties(python_command PROPERTIES OUTPUT_NAME fstore RUNTIME_OUTPUT_DIRECTORY native)
target_link_libraries(python_command PRIVATE fstore_library)

# The store's methods and the estimators' parameters are written from the library's declarations.
add_custom_command(OUTPUT _declared.py
  COMMAND ${Python_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/src/python/generate.py
          $<TARGET_FILE:python_command> _declared.py
  DEPENDS python_command src/python/generate.py src/python/fstore/_wording.py)
add_custom_target(fstore_python ALL DEPENDS _declared.py)
add_dependencies(fstore_python python_module fstore_extension)

set(only_for_python COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY src/python/fstore DESTINATION . ${only_for_python} PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/_declared.py DESTINATION fstore ${only_for_python})
install(TARGETS python_module python_command fstore_extension fstore_http fstore_network
        DESTINATION fstore/native ${only_for_python})
