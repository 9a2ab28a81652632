# The distribution's Python comes first, since it has the distribution's cbor2.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
execute_process(COMMAND ${PYTHON} -c "import sys; sys.exit(sys.version_info < (3, 10))"
  RESULT_VARIABLE python_is_too_old)
if(python_is_too_old)
  message(FATAL_ERROR "The tests need Python 3.10. To build without them: -DPROFCHECK_TESTS=OFF")
endif()

set(python_path PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR})
string(APPEND python_path :${CMAKE_CURRENT_SOURCE_DIR}/builders :${CMAKE_CURRENT_SOURCE_DIR}/support)

set(cases_dir ${PROJECT_BINARY_DIR}/cases)
file(GLOB recipes CONFIGURE_DEPENDS builders/*.py cases/*.py accidents/* llvm_faults/*.tsv
  llvm_faults/inputs/* ../corpus/*/*/*)
add_custom_command(OUTPUT ${cases_dir}/expected.tsv DEPENDS ${recipes}
  COMMAND ${CMAKE_COMMAND} -E env ${python_path}
          ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/builders/make_cases.py ${cases_dir})
add_custom_target(cases ALL DEPENDS ${cases_dir}/expected.tsv)

if(NOT PROFCHECK_TESTS)
  return()
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_library(support STATIC support/cases.c support/support.c)
target_compile_definitions(support PUBLIC
  _GNU_SOURCE SOURCE_DIR="${PROJECT_SOURCE_DIR}" CASES_DIR="${cases_dir}")
target_link_libraries(support PUBLIC properties PkgConfig::CMOCKA)

file(GLOB programs CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

target_sources(test_cores PRIVATE ../cli/batch/cores.c)

# The tests of the command load this into it.
add_library(intruder MODULE support/intruder.c)
target_compile_definitions(intruder PRIVATE _GNU_SOURCE)
set_target_properties(intruder PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

# test_package builds this again, under ThreadSanitizer.
add_executable(threads EXCLUDE_FROM_ALL support/threads.c)
target_link_libraries(threads PRIVATE libprofcheck Threads::Threads)

# For test_dwarf_llvm.
add_executable(frames support/frames.c)
target_compile_definitions(frames PRIVATE _GNU_SOURCE)
target_link_libraries(frames PRIVATE libdw_reference)

# These run the command as a user would. Those labelled "llvm" compare it with LLVM.
file(GLOB scripts CONFIGURE_DEPENDS command/test_*.py llvm/test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  if(name STREQUAL "test_package" AND NOT TARGET profcheck_shared)
    continue()
  endif()
  add_test(NAME ${name} COMMAND ${PYTHON} -B ${script})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "PROFCHECK_BUILD=${PROJECT_BINARY_DIR};${python_path}")
  if(name MATCHES "oracle|llvm")
    set_tests_properties(${name} PROPERTIES LABELS llvm)
  endif()
endforeach()

# For ci/mutants. The switch has no sanitizers.
if(PROFCHECK_MUTANTS)
  add_library(mutant_switch STATIC mutants/switch.c)
  target_include_directories(mutant_switch PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(mutant_switch PRIVATE _GNU_SOURCE)
  target_compile_options(profcheck_objects PRIVATE
    -w -include ${CMAKE_CURRENT_SOURCE_DIR}/mutants/switch.h)
  target_link_libraries(libprofcheck PUBLIC mutant_switch)
endif()

# For ci/unchanged. Every build compiles the transcript, so that it follows the public header. The
# module keeps to its own copy of the library.
add_library(transcript OBJECT unchanged/transcript.c)
add_library(baseline MODULE EXCLUDE_FROM_ALL)
add_library(unchanged OBJECT unchanged/target.c)
target_compile_definitions(transcript PUBLIC _GNU_SOURCE)
target_link_libraries(transcript PUBLIC properties)
target_link_libraries(unchanged PUBLIC transcript ${CMAKE_DL_LIBS})
target_link_libraries(baseline PRIVATE transcript)
target_link_options(baseline PRIVATE LINKER:-Bsymbolic)
set_target_properties(transcript PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_target_properties(baseline PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
if(PROFCHECK_FUZZ_ENGINE STREQUAL "libfuzzer")
  add_executable(fuzz-unchanged EXCLUDE_FROM_ALL)
  add_executable(sweep-unchanged EXCLUDE_FROM_ALL)
  target_link_libraries(fuzz-unchanged PRIVATE unchanged transcript engine libfuzzer_mutator mutator)
  target_link_libraries(sweep-unchanged PRIVATE unchanged transcript sweep mutator)
endif()

# For ci/damage.
add_library(fork_server MODULE EXCLUDE_FROM_ALL damage/fork_server.c)
target_compile_definitions(fork_server PRIVATE _GNU_SOURCE)
target_link_libraries(fork_server PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(fork_server PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
