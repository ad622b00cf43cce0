podproof_room(formats USES cel ir kube model results support LINKS Boost::boost
  nlohmann_json::nlohmann_json)

# The built-in scenarios are compiled in, so that the program needs no files beside it.
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/model/scenarios/*.yaml)
set(table "")
foreach(file IN LISTS files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND table "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_scenarios.inc CONTENT "@table@" @ONLY)
target_include_directories(podproof_formats PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
