if(PODPROOF_CLIENT)
  podproof_tests(node USES node status)
endif()
