# The window as a web page. It is a project of its own, because Emscripten compiles it: scripts/build-page.
cmake_minimum_required(VERSION 3.22)
project(cuda-tutor-page LANGUAGES C CXX)

set(PAGE_LIBRARIES "" CACHE PATH "Holds the sources of imgui, md4c and utf8proc, and include/ with the other headers")
set(PAGE_OUTPUT "" CACHE PATH "Where app.js and app.wasm go")
set(TUTOR_VERSION "" CACHE STRING "The release")
option(TUTOR_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(portable ${CMAKE_CURRENT_SOURCE_DIR}/../portable)
set(imgui ${PAGE_LIBRARIES}/imgui)

# 64-bit types, as on the server, lowered to the 32-bit memory that every browser has.
add_compile_options(-Os -sMEMORY64=1 -fwasm-exceptions $<$<COMPILE_LANGUAGE:CXX>:-fexperimental-library>)
add_compile_definitions(NDEBUG FMT_HEADER_ONLY IMGUI_IMPL_OPENGL_ES3 IMGUI_DISABLE_DEMO_WINDOWS
                        IMGUI_DISABLE_METRICS_WINDOW UTF8PROC_STATIC)
include_directories(SYSTEM ${PAGE_LIBRARIES}/include ${imgui} ${imgui}/backends
                    ${imgui}/misc/cpp ${PAGE_LIBRARIES}/md4c/src ${PAGE_LIBRARIES}/utf8proc)

add_library(libraries STATIC ${imgui}/imgui.cpp ${imgui}/imgui_draw.cpp ${imgui}/imgui_tables.cpp
            ${imgui}/imgui_widgets.cpp ${imgui}/backends/imgui_impl_opengl3.cpp ${imgui}/misc/cpp/imgui_stdlib.cpp
            ${PAGE_LIBRARIES}/md4c/src/md4c.c ${PAGE_LIBRARIES}/utf8proc/utf8proc.c)
target_compile_options(libraries PRIVATE -w)

# The portable half, but for what needs threads or wxWidgets. Each folder is compiled as one file.
set(parts "")
foreach(folder base trace views course engine storage remote workbench export gui)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${portable}/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(text_encoding|job_queue|question_queue)[.]cpp$")
  add_library(${folder} STATIC ${sources})
  list(APPEND parts ${folder})
endforeach()
target_compile_definitions(base PRIVATE TUTOR_VERSION="${TUTOR_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(app ${sources})
foreach(target app ${parts})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  target_include_directories(${target} PRIVATE ${portable} ${CMAKE_CURRENT_SOURCE_DIR}/..)
endforeach()
target_compile_options(app PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                   $<$<BOOL:${TUTOR_WERROR}>:-Werror>)
target_link_libraries(app PRIVATE ${parts} libraries embind)
target_link_options(app PRIVATE -Os --no-entry -sMEMORY64=2 -fwasm-exceptions -sMIN_WEBGL_VERSION=2
                    -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB -sDYNAMIC_EXECUTION=0
                    -sENVIRONMENT=web -sMODULARIZE -sEXPORT_NAME=loadApp -Wno-experimental -Wno-version-check)
foreach(notice "emscripten;LICENSE" "musl;system/lib/libc/musl/COPYRIGHT" "libcxx;system/lib/libcxx/LICENSE.TXT")
  list(GET notice 0 name)
  list(GET notice 1 file)
  configure_file(${EMSCRIPTEN_ROOT_PATH}/${file} ${PAGE_OUTPUT}/licences/${name}.txt COPYONLY)
endforeach()
add_custom_command(TARGET app POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory ${PAGE_OUTPUT}
  COMMAND ${CMAKE_COMMAND} -E copy app.js app.wasm ${PAGE_OUTPUT})
