podproof_room(sweep USES reduce check ir model scenario support)
