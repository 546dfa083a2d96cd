add_subdirectory(readers)

# Only so that they keep compiling: `run` builds the fuzzers themselves, with clang.
foreach(entry ptx readers request)
  add_library(${entry}_entry OBJECT entries/${entry}.cpp)
  tutor_configure(${entry}_entry)
  target_include_directories(${entry}_entry PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${entry}_entry PRIVATE -O0)
endforeach()
