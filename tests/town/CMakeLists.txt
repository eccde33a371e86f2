# It compiles the project, which is too slow to repeat under each sanitizer.
if(NOT KEEL_SANITIZE)
  keel_add_test(town LIBRARIES keel_test_command)
endif()
