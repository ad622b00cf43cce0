podproof_room(model USES ir support)
