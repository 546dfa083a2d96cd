tutor_library(server USES base trace course engine remote storage export system compiler launcher local_engine network
              LIBRARIES PkgConfig::libqrencode ZLIB::ZLIB)
target_compile_options(tutor_server PRIVATE -O1)

foreach(asset index.html page.css page.js input.js socket.js vote.html vote.js)
  configure_file(${PROJECT_SOURCE_DIR}/assets/page/${asset} ${TUTOR_DATA_DIR}/page/${asset} COPYONLY)
endforeach()
