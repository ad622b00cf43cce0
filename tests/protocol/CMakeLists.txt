podproof_tests(protocol USES protocol)
