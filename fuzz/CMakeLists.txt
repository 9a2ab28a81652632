# Each target is a program fuzz-NAME, for one engine: "libfuzzer", "afl", "replay", or "given",
# which takes the compiler flags as they come and links $LIB_FUZZING_ENGINE, as OSS-Fuzz wants.
set(PROFCHECK_FUZZ_ENGINE replay CACHE STRING "What drives the fuzz targets")
set(engine ${PROFCHECK_FUZZ_ENGINE})

add_compile_definitions(_GNU_SOURCE)
pkg_check_modules(FUZZ_NEEDS REQUIRED IMPORTED_TARGET libcbor libmd libzstd yaml-0.1 zlib)

file(GLOB property_sources CONFIGURE_DEPENDS *.c properties/*.c)
add_library(properties STATIC ${property_sources})
target_include_directories(properties PUBLIC ${PROJECT_SOURCE_DIR} ${generated})
target_link_libraries(properties PUBLIC libprofcheck PkgConfig::FUZZ_NEEDS)
target_link_options(properties INTERFACE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--undefined=fail_allocation)

# It takes over the engine's hooks, so it must not call them itself.
add_library(observer STATIC fields/observer.c)
target_include_directories(observer PUBLIC ${PROJECT_SOURCE_DIR})
if(NOT engine STREQUAL "replay")
  target_compile_options(observer PRIVATE -O2 -fno-sanitize=fuzzer-no-link,address,memory,undefined)
  target_compile_definitions(observer PUBLIC PROFCHECK_OBSERVED)
  foreach(size 1 2 4 8)
    target_link_options(observer INTERFACE
      LINKER:--wrap=__sanitizer_cov_trace_cmp${size},--wrap=__sanitizer_cov_trace_const_cmp${size})
  endforeach()
  target_link_libraries(profcheck_instrumentation INTERFACE observer)
endif()

file(GLOB mutator_sources CONFIGURE_DEPENDS mutator/*.c fields/survey.c)
add_library(mutator OBJECT ${mutator_sources})
target_link_libraries(mutator PUBLIC properties observer)
target_link_options(mutator INTERFACE LINKER:--wrap=zlib_deflate)
set_target_properties(properties observer mutator PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(engine INTERFACE)
set(unguided -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/unguided.txt)
if(engine STREQUAL "libfuzzer")
  target_compile_options(profcheck_instrumentation INTERFACE -fsanitize=fuzzer-no-link ${unguided})
  target_link_options(engine INTERFACE -fsanitize=fuzzer)
elseif(engine STREQUAL "afl")
  # Debian's afl-cc is tied to an old clang. AFL++'s runtime also takes clang's own hooks, and
  # logs comparisons when asked to, so the one program serves for CmpLog too.
  target_compile_options(profcheck_instrumentation INTERFACE
    -fsanitize-coverage=trace-pc-guard,trace-cmp ${unguided})
  find_library(AFL_DRIVER libAFLDriver.a PATHS /usr/lib/afl /usr/local/lib/afl REQUIRED)
  find_file(AFL_RUNTIME afl-compiler-rt.o PATHS /usr/lib/afl /usr/local/lib/afl REQUIRED)
  target_link_libraries(engine INTERFACE ${AFL_DRIVER} ${AFL_RUNTIME})
  target_compile_definitions(properties PRIVATE PROFCHECK_AFL)
elseif(engine STREQUAL "given")
  enable_language(CXX)
  target_link_libraries(engine INTERFACE $ENV{LIB_FUZZING_ENGINE})
else()
  add_library(replay STATIC engines/replay.c)
  target_link_libraries(replay PRIVATE properties)
  target_link_libraries(engine INTERFACE replay)
endif()

if(engine MATCHES "afl|replay")
  add_library(afl-mutator MODULE engines/afl_mutator.c engines/no_engine.c)
  target_link_libraries(afl-mutator PRIVATE mutator properties)
  set_target_properties(afl-mutator PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

if(CMAKE_C_FLAGS MATCHES "-fsanitize=memory")
  add_library(msan OBJECT engines/msan.c)
  target_link_libraries(msan PRIVATE properties)
  target_link_libraries(engine INTERFACE $<TARGET_OBJECTS:msan>)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS engines/msan.c)
  file(STRINGS engines/msan.c wrappers REGEX "^WRAP")
  list(TRANSFORM wrappers REPLACE "^WRAP[A-Z_]*.([A-Za-z0-9_]+).*" "LINKER:--wrap=\\1")
  target_link_options(engine INTERFACE ${wrappers})
endif()

foreach(part libfuzzer_mutator libfuzzer_redrawer libfuzzer_scaler sweep)
  add_library(${part} OBJECT engines/${part}.c)
  target_link_libraries(${part} PUBLIC properties)
endforeach()
target_link_options(sweep INTERFACE -fsanitize=fuzzer-no-link) # for the hooks

add_custom_target(fuzz-targets)
file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz-${name} ${source})
  add_dependencies(fuzz-targets fuzz-${name})
  target_link_libraries(fuzz-${name} PRIVATE engine properties)
  if(engine STREQUAL "given")
    set_target_properties(fuzz-${name} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
  if(engine MATCHES "libfuzzer|given" AND name STREQUAL "llvm-cost")
    target_link_libraries(fuzz-${name} PRIVATE libfuzzer_scaler mutator)
  elseif(engine MATCHES "libfuzzer|given" AND name MATCHES "^(llvm-merges|scenario)$")
    target_link_libraries(fuzz-${name} PRIVATE libfuzzer_redrawer)
  elseif(engine MATCHES "libfuzzer|given" AND NOT name MATCHES "^(archive|command-lines|demangle|digests|inflate|llvm-writes|option-values)$")
    target_link_libraries(fuzz-${name} PRIVATE libfuzzer_mutator mutator)
  endif()
  if(engine STREQUAL "libfuzzer")
    add_executable(sweep-${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(sweep-${name} PRIVATE sweep mutator properties)
  endif()
endforeach()

function(link_target name library)
  target_link_libraries(fuzz-${name} PRIVATE ${library})
  if(TARGET sweep-${name})
    target_link_libraries(sweep-${name} PRIVATE ${library})
  endif()
endfunction()

file(GLOB scenario_sources CONFIGURE_DEPENDS scenario/*.c)
add_library(scenario STATIC ${scenario_sources})
target_link_libraries(scenario PUBLIC properties)
link_target(scenario scenario)

pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw libelf)
add_library(libdw_reference STATIC libdw/image.c libdw/reference.c)
target_link_libraries(libdw_reference PUBLIC properties PRIVATE PkgConfig::LIBDW)
link_target(dwarf libdw_reference)

file(GLOB parser_sources CONFIGURE_DEPENDS ../cli/options/*.c ../cli/profdata/*.c)
list(FILTER parser_sources EXCLUDE REGEX "/(help|profdata)\\.c$")
add_library(parsers STATIC ${parser_sources} ../cli/io/merge_list.c ../cli/report/names.c
  ../cli/report/terminal.c)
target_link_libraries(parsers PUBLIC properties PRIVATE demangler)
link_target(command-lines parsers)
link_target(option-values parsers)

add_library(demangler STATIC ../cli/names/demangle.c ../cli/names/watchdog.c)
target_link_libraries(demangler PRIVATE properties ${PROFCHECK_LIBIBERTY})
link_target(demangle demangler)

file(GLOB unpacker_sources CONFIGURE_DEPENDS ../cli/archive/*.c ../cli/io/*.c)
list(FILTER unpacker_sources EXCLUDE REGEX "/(binaries|merge_list|overwriting|paths)\\.c$")
add_library(unpacker STATIC ${unpacker_sources})
target_link_libraries(unpacker PUBLIC parsers profcheck_unpacking)
link_target(archive unpacker)

target_compile_definitions(fuzz-llvm-reads-heap PRIVATE
  PAIRS_DIR="${PROJECT_SOURCE_DIR}/corpus/memprof/pairs")

if(PROFCHECK_ORACLE)
  add_subdirectory(oracle)
endif()

# Any bytes are an input to any target, so each replays every find, besides its own corpus.
function(add_replay name)
  file(GLOB saved CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} corpus/${name})
  if(engine STREQUAL "libfuzzer")
    set(only_replay -runs=0)
  endif()
  add_test(NAME replay_${name} COMMAND fuzz-${name} ${only_replay}
                   regress/fuzzed regress/edges fuzz/seeds ${saved} ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

if(PROFCHECK_TESTS AND engine MATCHES "replay|libfuzzer")
  set(cases ${PROJECT_BINARY_DIR}/cases/files)
  add_replay(check corpus ${cases})
  add_replay(check-cached corpus ${cases})
  add_replay(allocation corpus ${cases})
  add_replay(convert)
  add_replay(dump)
  add_replay(archive)
  add_replay(command-lines)
  add_replay(demangle)
  add_replay(digests)
  add_replay(inflate)
  add_replay(option-values)
  add_replay(scenario)
  add_replay(dwarf corpus/memprof/pairs ${cases})
  if(PROFCHECK_ORACLE OR PROFCHECK_MUTANTS)
    add_replay(llvm-reads corpus ${cases})
    add_replay(llvm-writes)
    add_replay(llvm-merges)
    add_replay(llvm-merges-raw corpus/instr ${cases})
    add_replay(llvm-covers corpus/coverage ${cases})
    add_replay(llvm-reads-heap corpus/memprof/pairs)
  endif()
  if(PROFCHECK_ORACLE)
    list(TRANSFORM PROFCHECK_ORACLE_MAJORS PREPEND ${PROJECT_BINARY_DIR}/bin/oracle-
         OUTPUT_VARIABLE oracles)
    list(JOIN oracles ":" oracles)
    set_tests_properties(replay_llvm-reads replay_llvm-writes replay_llvm-merges
      replay_llvm-merges-raw replay_llvm-reads-heap replay_llvm-covers
      PROPERTIES LABELS llvm ENVIRONMENT PROFCHECK_ORACLES=${oracles})
  endif()
endif()
