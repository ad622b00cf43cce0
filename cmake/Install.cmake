# What `cmake --install` copies. The target podproof_installed builds just that.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/podproof)
add_custom_target(podproof_installed)

# A file of targets for each, so that a user of one needs none of the others' dependencies.
function(podproof_install component target)
  add_dependencies(podproof_installed ${target})
  install(TARGETS ${target} EXPORT podproof-${component}
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT podproof-${component} NAMESPACE podproof:: DESTINATION ${package_dir})
endfunction()

podproof_install(status podproof_status)
if(PODPROOF_CLIENT)
  podproof_install(client podproof_client)
endif()
if(PODPROOF_CHECKER)
  podproof_install(checker podproof)
  # Z3 and the others may have been found outside the system's folders.
  set_target_properties(podproof PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

configure_package_config_file(cmake/podproof-config.cmake.in podproof-config.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(podproof-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/podproof-config.cmake ${PROJECT_BINARY_DIR}/podproof-config-version.cmake
  DESTINATION ${package_dir})

set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/podproof)
install(DIRECTORY include/podproof TYPE INCLUDE)
install(FILES README.md DESTINATION ${doc_dir})
install(DIRECTORY docs examples DESTINATION ${doc_dir} PATTERN build EXCLUDE)
