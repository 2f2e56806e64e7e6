# Most of a file's compile time goes into library headers, so each folder is compiled as one unit.
# With FSTORE_UNITY off, a build is slower, but a rebuild after a small edit is faster.

# The extension links these files of store/, and must not link the others, which call SQLite directly.
set(shared_with_extension
    "/store/(corpus_loader|datasets|dates|embeddings|file_columns|format|jsonb|models|names|packed|session|sql_text|text_batch|wordings)\\.cpp$")

# These define macros that would change the meaning of the files after them.
set(compiled_alone "/(store/database|base/hash)\\.cpp$")

function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FSTORE_UNITY} UNITY_BUILD_MODE GROUP)
  list(FILTER ARGN EXCLUDE REGEX ${compiled_alone})
  foreach(source ${ARGN})
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(source MATCHES ${shared_with_extension})
      string(APPEND group _shared)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
