podproof_tests(report USES report)
