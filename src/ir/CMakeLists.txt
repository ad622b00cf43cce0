podproof_room(ir)
