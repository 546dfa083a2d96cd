# The filter is the same on every machine, so the build writes it once, and the app needs no libseccomp.
add_executable(write-syscall-filter main.cpp)
tutor_configure(write-syscall-filter)
target_link_libraries(write-syscall-filter PRIVATE PkgConfig::libseccomp)
set(filter ${TUTOR_PRIVATE_DIR}/sandbox.bpf)
add_custom_command(OUTPUT ${filter} DEPENDS write-syscall-filter VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory ${TUTOR_PRIVATE_DIR}
  COMMAND write-syscall-filter ${filter})
add_custom_target(syscall-filter ALL DEPENDS ${filter})
install(FILES ${filter} DESTINATION lib/cuda-tutor COMPONENT app)
