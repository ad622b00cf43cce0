podproof_room(model SUBFOLDERS api kubelet node properties releases USES ir support)
