podproof_room(graph USES support LINKS Boost::boost)
