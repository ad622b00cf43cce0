podproof_tests(protocol USES protocol LABELS memory)
