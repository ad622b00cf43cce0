podproof_tests(status USES status LABELS memory threads)
