tutor_library(cli USES base trace views course engine workbench export system compiler launcher local_engine
                       disk_storage desktop grading storage network server
              LIBRARIES CLI11::CLI11 PkgConfig::libelf EXCEPT main.cpp)
# CLI11 is slow to optimise. Not -O0: the linker would give every caller those copies of std::string.
target_compile_options(tutor_cli PRIVATE -O1)

add_executable(cuda-tutor main.cpp)
tutor_configure(cuda-tutor)
target_link_libraries(cuda-tutor PRIVATE tutor_cli)
add_dependencies(cuda-tutor lessons)
