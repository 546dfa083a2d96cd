add_executable(build-ahead main.cpp)
tutor_configure(build-ahead)
target_link_libraries(build-ahead PRIVATE tutor_compiler tutor_course)

# The target `lessons` copies the lessons into the data folder and compiles their programs there.
file(GLOB_RECURSE content CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lessons/* ${PROJECT_SOURCE_DIR}/kernels/*)
add_custom_command(
  OUTPUT lessons.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${TUTOR_DATA_DIR}/lessons ${TUTOR_DATA_DIR}/kernels
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/lessons ${TUTOR_DATA_DIR}/lessons
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/kernels ${TUTOR_DATA_DIR}/kernels
  COMMAND ${CMAKE_COMMAND} -E env CUDA_TUTOR_NVCC=${TUTOR_NVCC} $<TARGET_FILE:build-ahead>
  COMMAND ${CMAKE_COMMAND} -E touch lessons.stamp
  DEPENDS build-ahead ${content}
  COMMENT "Compiling the lessons"
  VERBATIM)
add_custom_target(lessons ALL DEPENDS lessons.stamp)

# These are only copied: whoever works on them has nvcc.
foreach(folder exercises assets/new-lesson assets/new-exercise)
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE content CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*)
  add_custom_command(
    OUTPUT ${name}.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${TUTOR_DATA_DIR}/${name}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/${folder} ${TUTOR_DATA_DIR}/${name}
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.stamp
    DEPENDS ${content}
    VERBATIM)
  target_sources(lessons PRIVATE ${name}.stamp)
endforeach()
