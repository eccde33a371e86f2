foreach(name call linked property registry value)
  keel_add_test(${name})
endforeach()
