tutor_library(storage USES base trace course)
