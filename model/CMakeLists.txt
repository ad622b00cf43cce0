podproof_room(model USES support)
