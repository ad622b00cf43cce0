podproof_room(explain USES reduce check html ir model pod report search support)
