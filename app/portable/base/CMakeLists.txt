tutor_library(base)
target_link_libraries(tutor_base PRIVATE PkgConfig::utf8proc wx_base)
target_compile_definitions(tutor_base PRIVATE TUTOR_VERSION="${PROJECT_VERSION}")
tutor_link_only_if_used(csv.cpp text_encoding.cpp)
