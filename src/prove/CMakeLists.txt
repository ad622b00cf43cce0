podproof_room(prove USES proofs model ir search smt export check report support)
