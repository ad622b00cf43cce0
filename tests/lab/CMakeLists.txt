# The tests on real kubelets belong to `./dev lab`.
add_test(NAME lab_offline COMMAND python3 -B -m unittest test_offline test_conform
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(lab_offline PROPERTIES ENVIRONMENT PODPROOF=$<TARGET_FILE:podproof>)
