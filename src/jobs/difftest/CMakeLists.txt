podproof_room(difftest USES bridge check graph ir kube model protocol results search support)
