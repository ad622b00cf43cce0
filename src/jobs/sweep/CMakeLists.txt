podproof_room(sweep USES check formats model results support)
