podproof_tests(model USES model)
