podproof_room(spec USES check formats ir model results sweep)
