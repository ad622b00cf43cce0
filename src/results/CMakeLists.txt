podproof_room(results USES bridge cel ir kube model support)
