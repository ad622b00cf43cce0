podproof_tests(explain USES audit explain status SLOW LABELS slow)
target_compile_definitions(explain_tests PRIVATE RECORDINGS="${PROJECT_BINARY_DIR}/data/recordings")
set_tests_properties(explain PROPERTIES COST 200)
