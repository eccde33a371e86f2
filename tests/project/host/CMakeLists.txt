# A program that keeps its own build and its own main.
cmake_minimum_required(VERSION 3.22)
project(Host C)

find_package(Keel 0.1 REQUIRED)

add_executable(host main.c)
target_link_libraries(host PRIVATE Keel::Keel)
keel_reflect(host MODULE host SOURCES main.c)

keel_add_module(game FOLDER "${GAME}/source/game")
