podproof_tests(bridge USES bridge formats status)
