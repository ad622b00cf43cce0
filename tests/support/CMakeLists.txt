podproof_tests(support USES support LABELS memory)
