podproof_room(audit USES bridge cel kube model results support)
