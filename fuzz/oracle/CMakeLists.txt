enable_language(CXX)

set(PROFCHECK_ORACLE_MAJORS 14 19 22 CACHE STRING "The LLVM releases to build an oracle against")
set(PROFCHECK_ORACLE_FLAGS -O1 CACHE STRING "How to optimise the oracles")

# Every source here goes into each oracle, unless it has a line such as "// Needs LLVM 19."
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/peer.cpp$")
foreach(source ${sources})
  file(STRINGS ${source} needs REGEX "^// Needs LLVM [0-9]+")
  string(REGEX MATCH "[0-9]+" oldest "${needs}")
  foreach(major ${PROFCHECK_ORACLE_MAJORS})
    if(NOT oldest OR major GREATER_EQUAL oldest)
      list(APPEND sources_${major} ${source})
    endif()
  endforeach()
endforeach()

function(ask_llvm variable major)
  find_program(LLVM_CONFIG_${major} llvm-config-${major} REQUIRED)
  execute_process(COMMAND ${LLVM_CONFIG_${major}} ${ARGN} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()

function(set_up_oracle oracle includes library)
  target_compile_features(${oracle} PRIVATE cxx_std_17)
  # LLVM keeps private some of what its own tools use: the keys of a table, adding a MemProf record.
  target_compile_options(${oracle} PRIVATE -fno-access-control ${PROFCHECK_ORACLE_FLAGS})
  target_compile_definitions(${oracle} PRIVATE NDEBUG)
  target_include_directories(${oracle} SYSTEM PRIVATE ${includes})
  target_link_libraries(${oracle} PRIVATE ${library} PkgConfig::PROFCHECK_NEEDS)
endfunction()

add_custom_target(oracles)
foreach(major ${PROFCHECK_ORACLE_MAJORS})
  ask_llvm(includes ${major} --includedir)
  ask_llvm(library ${major} --link-shared --libfiles)

  set(oracle oracle-${major})
  add_executable(${oracle} ${sources_${major}})
  add_dependencies(oracles ${oracle})
  if(PROFCHECK_SANITIZE)
    # These oracles are not sanitized. This build only tells clang-tidy how to read the newest.
    set_target_properties(${oracle} PROPERTIES EXCLUDE_FROM_ALL ON)
    if(NOT major EQUAL 22)
      set_target_properties(${oracle} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
  else()
    # Most of the time goes into LLVM's headers, so they are parsed once.
    set_target_properties(${oracle} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  set_up_oracle(${oracle} ${includes} ${library})

  if(major EQUAL 22)
    # For ci/bench.
    add_executable(peer EXCLUDE_FROM_ALL peer.cpp)
    target_compile_features(peer PRIVATE cxx_std_17)
    target_compile_definitions(peer PRIVATE NDEBUG)
    target_include_directories(peer SYSTEM PRIVATE ${includes})
    target_link_libraries(peer PRIVATE ${library})
  endif()
endforeach()

if(PROFCHECK_LLVM_23_LIBRARY)
  ask_llvm(includes 22 --includedir)
  add_executable(oracle-23 llvm23/instr.cpp instr_content.cpp item.cpp main.cpp)
  set_target_properties(oracle-23 PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_definitions(oracle-23 PRIVATE ORACLE_RELEASE=23)
  set_up_oracle(oracle-23 ${includes} ${PROFCHECK_LLVM_23_LIBRARY})
endif()

if(PROFCHECK_LLVM_SOURCE)
  include(sanitized.cmake)
endif()
