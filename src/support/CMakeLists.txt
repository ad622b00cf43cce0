podproof_room(support LINKS fmt::fmt)
