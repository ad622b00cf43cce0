podproof_room(results USES bridge ir kube model support)
