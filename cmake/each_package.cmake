# Run by cpack before it makes each package.
if(CPACK_TUTOR_MISSING_NOTICES)
  message(FATAL_ERROR "These licences were not found: ${CPACK_TUTOR_MISSING_NOTICES}. "
                      "Configure with -DTUTOR_LICENCE_<name>=FILE for each.")
endif()
if(NOT EXISTS "${CPACK_TUTOR_PAGE}")
  message(FATAL_ERROR "The page is not built. Run scripts/build-page.")
endif()
if(CPACK_GENERATOR STREQUAL DEB)
  list(TRANSFORM CPACK_INSTALL_CMAKE_PROJECTS REPLACE "^ALL$" app)
endif()
