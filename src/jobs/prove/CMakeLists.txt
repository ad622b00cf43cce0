podproof_room(prove USES reduce proofs model ir search smt export check report support)
