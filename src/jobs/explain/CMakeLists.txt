podproof_room(explain USES reduce check html ir model kube report search support)
