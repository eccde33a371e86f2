foreach(name array gameplay_tag map math number pointer random string)
  keel_add_test(${name})
endforeach()

add_executable(core_cpp_test cpp_test.cpp)
target_link_libraries(core_cpp_test PRIVATE keel_test_support)
keel_enable_warnings(core_cpp_test)
add_test(NAME core.cpp COMMAND core_cpp_test)

# Passes if the compiler objects to one case of pointer_misuse.c, and for the expected reason.
function(keel_add_pointer_misuse name objection)
  add_test(NAME core.pointer_${name}
    COMMAND ${CMAKE_C_COMPILER} -fsyntax-only -D${name} "-I${PROJECT_SOURCE_DIR}/include"
      "${CMAKE_CURRENT_SOURCE_DIR}/pointer_misuse.c")
  set_tests_properties(core.pointer_${name} PROPERTIES
    ENVIRONMENT LC_ALL=C PASS_REGULAR_EXPRESSION "${objection}")
endfunction()
keel_add_pointer_misuse(reference_has_no_reset "no member named 'nullable'")
keel_add_pointer_misuse(reference_has_no_validity_test "no member named 'nullable'")
keel_add_pointer_misuse(weak_gives_no_access "no member named 'object'")
keel_add_pointer_misuse(unique_has_no_copy "no member named 'strong'")
keel_add_pointer_misuse(pin_keeps_the_type "incompatible pointer type")
