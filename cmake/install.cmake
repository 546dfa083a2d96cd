# The installed tree. The app finds its parts from its own place, so the folders' names are fixed.
# Component `app` is all but the shared libraries for which a .deb can depend on other packages: `libraries`.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME app)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(assets ${PROJECT_SOURCE_DIR}/assets)

set(private_targets cuda-tutor-runner cuda-tutor-simulator)
set_target_properties(cuda-tutor PROPERTIES INSTALL_RPATH $ORIGIN/../lib/cuda-tutor)
set_target_properties(${private_targets} PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(cuda-tutor ${private_targets} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                                               INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cuda-tutor RUNTIME_DEPENDENCY_SET linked DESTINATION bin)
install(TARGETS ${private_targets} RUNTIME_DEPENDENCY_SET linked DESTINATION lib/cuda-tutor)
# A server seldom has these, and their versions differ from one distribution to the next.
set(carried "Zydis|fmt|md4c|qrencode|stb|tomlplusplus|utf8proc|uv|wx_baseu-3|pcre2-32")
if(NOT TUTOR_IMGUI_PREFIX) # Whose libraries find what they need beside themselves, and so must stay there.
  string(APPEND carried "|glfw|imgui")
endif()
install(RUNTIME_DEPENDENCY_SET linked DESTINATION lib/cuda-tutor COMPONENT libraries
        PRE_INCLUDE_REGEXES "^lib(${carried})[.]" PRE_EXCLUDE_REGEXES ".")
# As a plain file, because NVIDIA's licence allows no change to it, stripping included.
install(FILES ${TUTOR_CUDART} DESTINATION lib/cuda-tutor RENAME ${TUTOR_CUDART_NAME})

configure_file(${assets}/cuda-tutor.png ${TUTOR_DATA_DIR}/icon.png COPYONLY)
install(DIRECTORY ${TUTOR_DATA_DIR} DESTINATION share)
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/forget_toolkit_paths.cmake)

install(FILES ${assets}/cuda-tutor.desktop DESTINATION share/applications)
install(FILES ${assets}/cuda-tutor.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ${assets}/cuda-tutor.png DESTINATION share/icons/hicolor/128x128/apps)
install(FILES README.md DESTINATION share/doc/cuda-tutor)
install(DIRECTORY docs DESTINATION share/doc/cuda-tutor)

set(man_page ${PROJECT_BINARY_DIR}/share/man/man1/cuda-tutor.1.gz)
add_custom_command(
  OUTPUT ${man_page}
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/write-man-page $<TARGET_FILE:cuda-tutor> ${assets}/man-page-end.roff ${man_page}
  DEPENDS cuda-tutor ${CMAKE_CURRENT_LIST_DIR}/write-man-page ${assets}/man-page-end.roff
  COMMENT "Writing the man page"
  VERBATIM)
add_custom_target(man-page ALL DEPENDS ${man_page})
install(FILES ${man_page} DESTINATION share/man/man1)

include(${CMAKE_CURRENT_LIST_DIR}/notices.cmake)
