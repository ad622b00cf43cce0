podproof_room(explain USES check ir model pod report search support)
