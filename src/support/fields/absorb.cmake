# Puts the objects of the room `part` into the library of `room`, whose users then need no other
# archive. The rooms that follow `part` are already in a library that `room` links.
function(podproof_absorb room part)
  target_sources(podproof_${room} PRIVATE $<TARGET_OBJECTS:podproof_${part}>)
  get_target_property(links podproof_${room} INTERFACE_LINK_LIBRARIES)
  foreach(name ${part} ${ARGN})
    list(REMOVE_ITEM links podproof_${name})
  endforeach()
  set_target_properties(podproof_${room} PROPERTIES INTERFACE_LINK_LIBRARIES "${links}")
endfunction()
