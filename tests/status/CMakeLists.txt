podproof_tests(status USES status LABELS threads)
