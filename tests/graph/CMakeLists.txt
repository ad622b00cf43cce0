podproof_tests(graph USES graph LABELS memory)
