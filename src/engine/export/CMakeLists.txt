podproof_room(export USES ir support)
