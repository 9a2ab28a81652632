cmake_minimum_required(VERSION 3.21)
project(profcheck VERSION 0.2.0 LANGUAGES C
  DESCRIPTION "Tells whether an LLVM profile is sound, and if not, what is wrong and where")

option(PROFCHECK_COMMAND "Build the command, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(PROFCHECK_TESTS "Build the tests (needs cmocka)" OFF)
option(PROFCHECK_ORACLE "Build the oracles and their tests (need C++ and libLLVM)" OFF)
option(PROFCHECK_FUZZ "Build the fuzz targets, without the tests" OFF)
option(PROFCHECK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PROFCHECK_SECCOMP "Filter the command's system calls, if libseccomp is found" ON)
option(PROFCHECK_ZLIB_NG "Inflate with zlib-ng, if it is found" ON)
option(PROFCHECK_STATIC "Build only the command, with every library linked in" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wcast-qual -Wundef -Wvla
  -Wwrite-strings -Wimplicit-fallthrough
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
option(PROFCHECK_WERROR "Treat warnings as errors" OFF)
if(PROFCHECK_WERROR)
  add_compile_options(-Werror)
endif()

# The oracle is left out: libLLVM is built without sanitizers.
add_library(profcheck_instrumentation INTERFACE)
if(PROFCHECK_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(profcheck_instrumentation INTERFACE ${sanitizers} -fno-omit-frame-pointer)
  target_link_options(profcheck_instrumentation INTERFACE ${sanitizers})
  target_compile_definitions(profcheck_instrumentation INTERFACE PROFCHECK_SANITIZED)
endif()

if(PROFCHECK_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  set(PKG_CONFIG_ARGN --static)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_link_options(-static-pie)
endif()

find_package(PkgConfig REQUIRED)
set(needs libcbor libmd libzstd yaml-0.1 zlib)
if(PROFCHECK_ZLIB_NG)
  pkg_check_modules(PROFCHECK_LIBZ_NG zlib-ng>=2.2)
endif()
if(PROFCHECK_ZLIB_NG AND PROFCHECK_LIBZ_NG_FOUND)
  list(APPEND needs zlib-ng)
  set_source_files_properties(codecs/llvm/inflate.c PROPERTIES
    COMPILE_DEFINITIONS PROFCHECK_HAS_ZLIB_NG)
endif()
pkg_check_modules(PROFCHECK_NEEDS REQUIRED IMPORTED_TARGET ${needs})

# The rule catalogue. The rules that all families share come first.
file(GLOB rule_lists CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  codecs/*/rules.def validators/*/rules.def lib/*/rules.def)
list(PREPEND rule_lists codecs/report/rules.def)
list(REMOVE_DUPLICATES rule_lists)
list(TRANSFORM rule_lists REPLACE ".+" "#include \"\\0\"\n")
list(JOIN rule_lists "" rule_lists)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${generated}/all_rules.def CONTENT "${rule_lists}")

# Compiled once for every form of the library.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS codecs/*.c validators/*.c lib/*.c)
add_library(profcheck_objects OBJECT ${library_sources})
set_target_properties(profcheck_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(profcheck_objects PRIVATE include . ${generated})
target_link_libraries(profcheck_objects PRIVATE PkgConfig::PROFCHECK_NEEDS profcheck_instrumentation)

# The form for this project's own programs: tests and fuzzers can reach its internal functions.
add_library(libprofcheck STATIC $<TARGET_OBJECTS:profcheck_objects>)
set_target_properties(libprofcheck PROPERTIES OUTPUT_NAME profcheck)
target_include_directories(libprofcheck PUBLIC include)
target_link_libraries(libprofcheck PRIVATE PkgConfig::PROFCHECK_NEEDS
                                   PUBLIC profcheck_instrumentation)

if(PROFCHECK_COMMAND)
  include(cli/command.cmake)
endif()

if(NOT PROFCHECK_SANITIZE AND NOT PROFCHECK_FUZZ AND NOT PROFCHECK_STATIC)
  include(packaging/libraries.cmake)
  if(PROJECT_IS_TOP_LEVEL AND PROFCHECK_COMMAND)
    include(packaging/install.cmake)
  endif()
endif()

if(PROFCHECK_TESTS OR PROFCHECK_FUZZ)
  enable_testing()
  add_subdirectory(fuzz)
  add_subdirectory(regress)
endif()
