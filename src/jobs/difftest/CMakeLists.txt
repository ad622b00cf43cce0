podproof_room(difftest USES reduce check graph ir model protocol search support)
