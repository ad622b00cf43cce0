podproof_room(bridge USES kube model support)
