# With clang and ASan each target is a libFuzzer program, and its test is a short seeded run. In any
# other build the test only gives it its seeds. `./dev fuzz SECONDS` runs them for longer.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND KEEL_SANITIZE MATCHES "address")
  set(fuzzing ON)
  # Only the readers guide the fuzzer, so that the other tests of this build stay quick.
  target_compile_options(keel_serial PRIVATE -fsanitize=fuzzer-no-link)
  foreach(target keel_reflect keel_module keel_engine navigation_plugin)
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]] CALL
      target_compile_options ${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)")
  endforeach()
endif()

add_custom_target(keel_fuzzers)

# keel_add_fuzzer(<name> [SEEDS <folder>] [SOURCES <more files>...] [LIBRARIES <targets>...])
# Builds <name>_fuzz.c, whose sources may use markers. Its seeds are in seeds/<name>, if anywhere.
function(keel_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SEEDS" "SOURCES;LIBRARIES")
  set(target ${name}_fuzz)
  add_executable(${target})
  add_dependencies(keel_fuzzers ${target})
  keel_reflect(${target} MODULE test SOURCES ${target}.c ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE keel_test_support ${arg_LIBRARIES})
  target_compile_options(${target} PRIVATE -Wall -Wextra
    $<$<BOOL:${KEEL_WARNINGS_AS_ERRORS}>:-Werror>)

  if(NOT arg_SEEDS)
    set(arg_SEEDS seeds/${name})
  endif()
  file(GLOB seeds CONFIGURE_DEPENDS "${arg_SEEDS}/*")
  if(fuzzing)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    # What `./dev fuzz` starts from, and adds to.
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/corpus/${name}")
    file(COPY ${seeds} DESTINATION "corpus/${name}")
    if(seeds)
      list(JOIN seeds "," seeds)
      string(PREPEND seeds "-seed_inputs=")
    endif()
    add_test(NAME fuzz.${name} COMMAND ${target} -seed=1 -runs=1000 -malloc_limit_mb=256
      ${seeds})
  else()
    target_sources(${target} PRIVATE replay.c)
    if(seeds)
      add_test(NAME fuzz.${name} COMMAND ${target} ${seeds})
    endif()
  endif()
endfunction()

set(content_types ../serial/types.h ../serial/types.c)
keel_add_fuzzer(archive SEEDS ../serial/saved SOURCES ../serial/saved_types.h)
keel_add_fuzzer(baked SOURCES ${content_types})
keel_add_fuzzer(catalogue)
keel_add_fuzzer(content SOURCES ${content_types})
keel_add_fuzzer(map LIBRARIES navigation_plugin)
keel_add_fuzzer(packet SOURCES ../serial/packet_types.h ../serial/packet_types.c)
keel_add_fuzzer(project)
keel_add_fuzzer(save SOURCES ../mass/colony.h)
keel_add_fuzzer(table SOURCES ${content_types})
