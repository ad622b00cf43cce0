podproof_tests(search USES search LABELS memory threads)
