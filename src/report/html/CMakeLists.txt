podproof_room(html USES audit check compare model kube report support)

# The script and the style are compiled in, so that a page needs nothing beside it.
foreach(asset page.css page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
  file(READ ${asset} text)
  file(CONFIGURE OUTPUT ${asset}.inc CONTENT "R\"asset(@text@)asset\"" @ONLY)
endforeach()
target_include_directories(podproof_html PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
