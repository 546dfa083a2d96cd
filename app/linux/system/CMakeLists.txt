tutor_library(system USES base LIBRARIES Threads::Threads PkgConfig::libuv)
add_dependencies(tutor_system syscall-filter)
tutor_link_only_if_used(child_process.cpp guarded_folder.cpp)
