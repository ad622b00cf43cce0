podproof_room(reduce USES ir)
