podproof_room(audit USES model kube support)
target_link_libraries(podproof_audit PRIVATE nlohmann_json::nlohmann_json)
