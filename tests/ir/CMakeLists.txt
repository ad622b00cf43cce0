podproof_tests(ir USES ir LABELS memory)
