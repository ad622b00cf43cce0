podproof_room(difftest USES check graph ir model protocol search support)
