# Debian's Python, which is the one that finds Debian's packages.
function(tutor_serve_test name script)
  add_test(NAME Serve.${name} COMMAND ${ARGN} /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${name})
  set_tests_properties(Serve.${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT
    "TUTOR=${PROJECT_BINARY_DIR}/bin/cuda-tutor;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

foreach(name Doors Confinement Unconfinable Crowd OwnCourse BehindNginx ThroughSlurm OnAGpu)
  tutor_serve_test(${name} server_test.py)
endforeach()
foreach(name InChromium InFirefox)
  tutor_serve_test(${name} page_test.py)
  # A browser that draws in software needs the cores to itself.
  set_tests_properties(Serve.${name} PROPERTIES RUN_SERIAL ON)
endforeach()
