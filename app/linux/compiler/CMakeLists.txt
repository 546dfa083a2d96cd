tutor_library(compiler USES base trace storage system LIBRARIES PkgConfig::rapidjson)
# More would only lengthen the build.
target_compile_options(tutor_compiler PRIVATE -O1)
