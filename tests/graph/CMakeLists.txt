podproof_tests(graph USES graph)
