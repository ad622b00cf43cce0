podproof_room(graph LINKS Boost::boost)
