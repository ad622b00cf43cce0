# The Debian package. The target deb builds what it holds, and then the package.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The podproof maintainers")
set(CPACK_PACKAGE_DESCRIPTION "\
podproof tries every interleaving of the kubelet, the API server and the
controllers, audits real pod streams, and tests status managers. The package
also has a C++ status manager and a client for the API server.")
# Else the permissions of folders would follow the umask of whoever builds it.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

if(PODPROOF_CHECKER)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # For SVG.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS graphviz)
  # For podproof-lab.
  set(lab_packages python3 python3-grpcio python3-protobuf etcd-server containerd runc
    busybox-static containernetworking-plugins iproute2 openssl)
  list(JOIN lab_packages ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
endif()
if(PODPROOF_CLIENT)
  # The library is static, so its users link these themselves.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libcurl4-openssl-dev (>= ${PODPROOF_CURL_VERSION}), libyaml-cpp-dev")
endif()

include(CPack)

add_custom_target(deb COMMAND ${CMAKE_CPACK_COMMAND} WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(deb podproof_installed)
