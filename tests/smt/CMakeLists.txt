podproof_tests(smt USES smt)
