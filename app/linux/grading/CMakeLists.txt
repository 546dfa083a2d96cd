tutor_library(grading USES base trace storage course engine export compiler LIBRARIES PkgConfig::libarchive)
target_compile_options(tutor_grading PRIVATE -O1)
