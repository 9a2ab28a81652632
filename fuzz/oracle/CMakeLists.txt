enable_language(CXX)

find_program(LLVM_CONFIG llvm-config-22 REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_includes
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${LLVM_CONFIG} --link-shared --libfiles OUTPUT_VARIABLE llvm_library
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

file(GLOB oracle_sources CONFIGURE_DEPENDS *.cpp)
add_executable(oracle ${oracle_sources})
target_compile_features(oracle PRIVATE cxx_std_17)
target_include_directories(oracle SYSTEM PRIVATE ${llvm_includes})
target_link_libraries(oracle PRIVATE ${llvm_library} PkgConfig::PROFCHECK_NEEDS)
