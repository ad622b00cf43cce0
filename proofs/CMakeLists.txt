podproof_room(proofs USES model ir)
