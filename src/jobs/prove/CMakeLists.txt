podproof_room(prove USES check export model proofs results search smt support)
