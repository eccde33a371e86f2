foreach(name usage run build)
  keel_add_test(${name} LIBRARIES keel_test_command)
endforeach()
