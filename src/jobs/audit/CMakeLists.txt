podproof_room(audit USES bridge kube model results support)
