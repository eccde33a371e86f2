foreach(name usage run build schedule trace)
  keel_add_test(${name} LIBRARIES keel_test_command)
endforeach()
