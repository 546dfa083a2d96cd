tutor_library(remote USES base trace course engine)
target_compile_options(tutor_remote PRIVATE -O1)
