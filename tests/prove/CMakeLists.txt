podproof_tests(prove USES prove)
