podproof_room(check USES bridge export formats ir kube model proofs reduce results search smt
  support)
