podproof_room(compare USES check graph ir model search support)
