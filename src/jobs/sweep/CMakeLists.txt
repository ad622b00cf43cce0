podproof_room(sweep USES check formats ir model results support)
