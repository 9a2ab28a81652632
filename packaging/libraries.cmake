# The libraries for other projects, profcheck::profcheck and profcheck::static. Both define only
# what profcheck.h declares.

add_library(profcheck_shared SHARED $<TARGET_OBJECTS:profcheck_objects>)
set_target_properties(profcheck_shared PROPERTIES
  EXPORT_NAME profcheck VERSION ${PROJECT_VERSION} SOVERSION 1)
add_library(profcheck::profcheck ALIAS profcheck_shared)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  # An archive ignores visibility, so its objects are first linked into one, in which the hidden
  # symbols can become local. As an executable, that one gets the toolchain's own link options.
  add_executable(profcheck_joined EXCLUDE_FROM_ALL $<TARGET_OBJECTS:profcheck_objects>)
  set_target_properties(profcheck_joined PROPERTIES RUNTIME_OUTPUT_DIRECTORY static)
  target_link_options(profcheck_joined PRIVATE -r -nostdlib LINKER:--no-gc-sections
    $<IF:$<C_COMPILER_ID:GNU>,-flinker-output=nolto-rel,-fno-sanitize=all>)
  # On i386 a helper function lies in a group, which the last link would drop for the program's own.
  include(CheckLinkerFlag)
  check_linker_flag(C "-r;-nostdlib;LINKER:--force-group-allocation" PROFCHECK_CAN_DISSOLVE_GROUPS)
  target_link_options(profcheck_joined PRIVATE
    $<$<BOOL:${PROFCHECK_CAN_DISSOLVE_GROUPS}>:LINKER:--force-group-allocation>)
  add_custom_command(OUTPUT static/profcheck.o DEPENDS profcheck_joined
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden $<TARGET_FILE:profcheck_joined> static/profcheck.o)
  add_library(profcheck_static STATIC static/profcheck.o)
else()
  add_library(profcheck_static STATIC $<TARGET_OBJECTS:profcheck_objects>)
endif()
set_target_properties(profcheck_static PROPERTIES
  EXPORT_NAME static LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY static)
add_library(profcheck::static ALIAS profcheck_static)

foreach(library profcheck_shared profcheck_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME profcheck)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${PROFCHECK_NEEDS_LDFLAGS})
endforeach()
