podproof_room(search USES ir graph LINKS Threads::Threads)
