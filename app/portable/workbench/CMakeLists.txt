tutor_library(workbench USES base trace views course engine storage remote)
