podproof_room(explain USES bridge check ir kube model reduce results search support)
