cmake_minimum_required(VERSION 3.22)
project(NetworkSample LANGUAGES C)

if(NOT TARGET Keel::Keel)
  find_package(Keel REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)

foreach(side IN ITEMS server client)
  add_executable(pond_${side} link.c)
  # A call names its function's module, so both sides give it one name.
  keel_reflect(pond_${side} MODULE pond SOURCES pond.h pond.c ${side}.c)
  target_link_libraries(pond_${side} PRIVATE Keel::Keel PkgConfig::enet)
endforeach()
