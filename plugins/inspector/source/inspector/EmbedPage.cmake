# Turns the built page into C. Included, it defines the function; as a script, it writes OUTPUT.

set(page_files index.html app.js app.css)
get_filename_component(page_folder "${CMAKE_CURRENT_LIST_DIR}/../../page/dist" ABSOLUTE)

if(CMAKE_SCRIPT_MODE_FILE)
  set(arrays "")
  set(rows "")
  foreach(name IN LISTS page_files)
    if(EXISTS "${page_folder}/${name}")
      string(MAKE_C_IDENTIFIER "${name}" array)
      file(READ "${page_folder}/${name}" bytes HEX)
      string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
      string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
      string(APPEND arrays "static const unsigned char ${array}[] = {\n${bytes}0};\n")
      string(APPEND rows "    {\"${name}\", ${array}, sizeof ${array} - 1},\n")
    endif()
  endforeach()
  file(WRITE "${OUTPUT}"
    "#include \"page.h\"\n${arrays}const PageFile embedded_page[] = {\n${rows}    {0},\n};\n")
  return()
endif()

# keel_inspector_embed_page(<target>)
function(keel_inspector_embed_page target)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_page.c")
  file(GLOB built CONFIGURE_DEPENDS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../page/dist/*")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${built} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding the inspector's page"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
