cmake_minimum_required(VERSION 3.21)
project(profcheck VERSION 0.1.0 LANGUAGES C)

option(PROFCHECK_TESTS "Build the tests (needs cmocka)" OFF)
option(PROFCHECK_ORACLE "Build the LLVM oracle and its test (needs C++ and libLLVM 22)" OFF)
option(PROFCHECK_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(PROFCHECK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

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
if(PROFCHECK_FUZZ)
  target_compile_options(profcheck_instrumentation INTERFACE -fsanitize=fuzzer-no-link
    -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/fuzz/unguided.txt)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(PROFCHECK_NEEDS REQUIRED IMPORTED_TARGET libcbor libdeflate libmd yaml-0.1)

file(GLOB library_sources CONFIGURE_DEPENDS codecs/*/*.c validators/*/*.c lib/*.c)
add_library(libprofcheck STATIC ${library_sources})
set_target_properties(libprofcheck PROPERTIES OUTPUT_NAME profcheck)
target_include_directories(libprofcheck PUBLIC include PRIVATE .)
target_link_libraries(libprofcheck PRIVATE PkgConfig::PROFCHECK_NEEDS
                                   PUBLIC profcheck_instrumentation)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(profcheck ${command_sources})
target_include_directories(profcheck PRIVATE .)
target_compile_definitions(profcheck PRIVATE _DEFAULT_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(profcheck PRIVATE libprofcheck)

if(PROFCHECK_TESTS OR PROFCHECK_FUZZ)
  enable_testing()
  add_subdirectory(fuzz)
  add_subdirectory(regress)
endif()
