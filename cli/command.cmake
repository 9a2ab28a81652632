# The command, and the libraries that only it needs.
find_package(Threads REQUIRED)
file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(profcheck ${command_sources})
target_include_directories(profcheck PRIVATE .)
target_compile_definitions(profcheck PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(profcheck PRIVATE libprofcheck Threads::Threads)

# Only the command reads archives. A shared libarchive loads XML and Unicode libraries for formats
# that are switched off, which doubles the time to check one shard; so the static one is preferred.
pkg_check_modules(PROFCHECK_UNPACKING REQUIRED IMPORTED_TARGET liblzma libmd libzstd zlib)
pkg_check_modules(PROFCHECK_LIBARCHIVE REQUIRED IMPORTED_TARGET libarchive>=3.4)
find_library(PROFCHECK_STATIC_LIBARCHIVE libarchive.a DOC "libarchive.a, or OFF for the shared one")
set(libarchive PkgConfig::PROFCHECK_LIBARCHIVE)
if(PROFCHECK_STATIC_LIBARCHIVE)
  set(libarchive ${PROFCHECK_STATIC_LIBARCHIVE} ${PROFCHECK_LIBARCHIVE_STATIC_LIBRARIES})
  list(FILTER libarchive EXCLUDE REGEX "^(archive|acl|lz4|xml2|icu.*)$")
endif()
add_library(profcheck_unpacking INTERFACE)
target_include_directories(profcheck_unpacking SYSTEM INTERFACE ${PROFCHECK_LIBARCHIVE_INCLUDE_DIRS})
target_link_libraries(profcheck_unpacking INTERFACE ${libarchive} PkgConfig::PROFCHECK_UNPACKING)
target_link_libraries(profcheck PRIVATE profcheck_unpacking)

# The library leaves demangling to its caller.
find_library(PROFCHECK_LIBIBERTY iberty REQUIRED)
target_link_libraries(profcheck PRIVATE ${PROFCHECK_LIBIBERTY})

if(PROFCHECK_SECCOMP)
  pkg_check_modules(PROFCHECK_LIBSECCOMP IMPORTED_TARGET libseccomp>=2.5)
endif()
if(PROFCHECK_SECCOMP AND PROFCHECK_LIBSECCOMP_FOUND)
  target_compile_definitions(profcheck PRIVATE PROFCHECK_HAS_SECCOMP)
  target_link_libraries(profcheck PRIVATE PkgConfig::PROFCHECK_LIBSECCOMP)
endif()
