podproof_room(protocol USES status support)
