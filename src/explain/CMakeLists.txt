podproof_room(explain USES check html ir model pod report search support)
