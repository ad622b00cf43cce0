podproof_room(compare USES bridge check graph ir model results search support)
