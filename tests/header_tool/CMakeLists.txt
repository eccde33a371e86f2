add_library(header_tool_test_support STATIC run_tool.c)
target_link_libraries(header_tool_test_support PUBLIC keel_test_support)
target_compile_definitions(header_tool_test_support PUBLIC
  "HEADER_TOOL=\"$<TARGET_FILE:Keel::HeaderTool>\""
  "KEEL_SOURCE=\"${PROJECT_SOURCE_DIR}\""
  "KEEL_BINARY=\"${PROJECT_BINARY_DIR}\""
  "CMAKE=\"${CMAKE_COMMAND}\""
  "C_COMPILER=\"${CMAKE_C_COMPILER}\""
  "CXX_COMPILER=\"${CMAKE_CXX_COMPILER}\"")

keel_add_test(declarations SOURCES zoo.h zoo.c)
keel_add_test(loops)
keel_enable_warnings(header_tool_declarations_test)
keel_enable_warnings(header_tool_loops_test)

foreach(name build misuse output)
  keel_add_test(${name} LIBRARIES header_tool_test_support)
endforeach()
