podproof_room(check USES bridge cel export formats ir kube model proofs reduce results search smt
  support whole)
