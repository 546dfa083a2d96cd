# `cpack` in the build folder makes a .deb and a .tar.gz in packages/.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME cuda-tutor-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The CUDA Tutor developers" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "Step through a real CUDA program call by call, and see every error code and
every buffer before and after. The lessons run on an NVIDIA GPU or, without
one, in a simulator. Only editing a program needs nvcc and g++.")
set(CPACK_STRIP_FILES ON)
set(CPACK_MONOLITHIC_INSTALL ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/each_package.cmake)
set(CPACK_TUTOR_MISSING_NOTICES ${TUTOR_MISSING_NOTICES})
set(CPACK_TUTOR_PAGE ${TUTOR_DATA_DIR}/page/app.wasm)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# GLFW opens OpenGL at run time, where dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libgl1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, libopenblas0, openssh-client")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cuda-toolkit | nvidia-cuda-toolkit (>= 12), g++, slurm-client")
include(CPack)
