podproof_tests(search USES search LABELS threads)
