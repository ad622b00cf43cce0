podproof_tests(ir USES ir)
