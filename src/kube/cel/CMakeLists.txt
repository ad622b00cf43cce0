find_package(pegtl 3.2 REQUIRED)
find_package(simdjson REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)

podproof_room(cel USES fields kube support tape)
target_link_libraries(podproof_cel PRIVATE taocpp::pegtl simdjson::simdjson ${RE2_LIBRARY})
podproof_embed(cel pod_schema.txt)
