podproof_tests(reduce USES reduce search LABELS memory)
