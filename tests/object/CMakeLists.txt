foreach(name asset object)
  keel_add_test(${name})
endforeach()
