podproof_tests(support USES support)
