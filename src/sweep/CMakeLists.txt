podproof_room(sweep USES check ir model scenario support)
