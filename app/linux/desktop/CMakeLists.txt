tutor_library(desktop USES base trace views course workbench gui remote local_engine disk_storage network server
              LIBRARIES glad PkgConfig::glfw)
