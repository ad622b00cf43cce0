# Gives tests ${PROJECT_BINARY_DIR}/data/recordings and ${PROJECT_BINARY_DIR}/data/formats.
set(archive ${CMAKE_CURRENT_SOURCE_DIR}/recordings.tar.xz)
set(unpacked ${PROJECT_BINARY_DIR}/data)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${archive})

file(SHA256 ${archive} checksum)
if(NOT EXISTS ${unpacked}/.${checksum})
  file(REMOVE_RECURSE ${unpacked})
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${unpacked})
  file(TOUCH ${unpacked}/.${checksum})
endif()
