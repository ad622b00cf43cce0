podproof_room(difftest USES bridge check graph ir kube model protocol results search support)
# In these, Status and Call are the model's, and in the others the protocol's.
set_source_files_properties(any_order.cpp suites.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
