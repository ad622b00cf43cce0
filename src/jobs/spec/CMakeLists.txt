podproof_room(spec USES reduce check graph ir model formats search support sweep LINKS Boost::boost)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS template.md)
file(READ template.md text)
file(CONFIGURE OUTPUT template.md.inc CONTENT "R\"markdown(@text@)markdown\"" @ONLY)
target_include_directories(podproof_spec PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
