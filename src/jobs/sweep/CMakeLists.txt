podproof_room(sweep USES reduce check ir model formats support)
