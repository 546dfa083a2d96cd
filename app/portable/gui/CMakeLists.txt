tutor_library(gui USES base trace views course engine storage remote workbench export LIBRARIES imgui)
