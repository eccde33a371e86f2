cmake_minimum_required(VERSION 3.22)
project(MassSamples LANGUAGES C)

if(NOT TARGET Keel::Keel)
  find_package(Keel REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(sample_${name})
  keel_reflect(sample_${name} MODULE sample SOURCES "${source}")
  target_link_libraries(sample_${name} PRIVATE Keel::Keel)
endforeach()
