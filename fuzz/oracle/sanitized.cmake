# oracle-asan-19: the readers and writers are compiled from LLVM's source with ASan, assertions and
# branch counters, and take the place of their namesakes in the static libraries. It needs clang.
set(parts InstrProf InstrProfReader InstrProfWriter MemProf MemProfReader
          PGOCtxProfReader ProfileSummaryBuilder
          SampleProf SampleProfReader SampleProfWriter Coverage/CoverageMappingReader)
list(TRANSFORM parts REPLACE ".+" "${PROFCHECK_LLVM_SOURCE}/lib/ProfileData/\\0.cpp")
set_source_files_properties(${parts} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-w;-fsanitize-coverage=inline-8bit-counters")

# The one header that LLVM does not install.
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/llvm/Config/config.h
     CONTENT "#include <llvm/Config/llvm-config.h>\n#define BUG_REPORT_URL \"\"\n")

ask_llvm(includes 19 --includedir)
ask_llvm(libraries 19 --link-static --libfiles coverage profiledata)
separate_arguments(libraries)

add_executable(oracle-asan-19 ${sources_19} ${parts})
set_target_properties(oracle-asan-19 PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_features(oracle-asan-19 PRIVATE cxx_std_17)
target_compile_options(oracle-asan-19 PRIVATE -O1 -gline-tables-only -fsanitize=address -fno-access-control)
target_include_directories(oracle-asan-19 SYSTEM PRIVATE ${includes} ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(oracle-asan-19 PRIVATE -fsanitize=address)
target_link_libraries(oracle-asan-19 PRIVATE ${libraries} zstd PkgConfig::PROFCHECK_NEEDS)
