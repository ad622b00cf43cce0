podproof_room(smt USES ir LINKS ${Z3_LIBRARY} Threads::Threads)
