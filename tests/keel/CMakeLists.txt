foreach(name usage run build schedule trace)
  keel_add_test(${name} LIBRARIES keel_test_command)
endforeach()

# These spend their time in CMake and the compiler. Only the first runs enough of Keel's own code to
# be worth repeating under a sanitizer, and it starts no threads of interest.
if(NOT KEEL_SANITIZE MATCHES "thread")
  keel_add_test(link SOURCES harbour.c LIBRARIES keel_test_command)
endif()
if(NOT KEEL_SANITIZE)
  keel_add_test(unity LIBRARIES keel_test_command)
endif()
