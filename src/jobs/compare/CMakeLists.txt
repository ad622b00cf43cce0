podproof_room(compare USES reduce check graph ir model search support)
