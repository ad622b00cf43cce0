podproof_tests(lifecycle USES check SLOW)
