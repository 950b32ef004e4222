# The C library for other projects: add_subdirectory or find_package, then link litepqc::litepqc.
# docs/guides/integration.md explains the options.
cmake_minimum_required(VERSION 3.16)
project(litepqc LANGUAGES C)

option(LITEPQC_ENGINE "Build the engine's driver as well as the software" OFF)
option(LITEPQC_ENGINE_ONLY "Build the engine's driver in place of the software" OFF)
option(LITEPQC_VERIFY_ONLY "Leave out key generation and signing" OFF)
option(LITEPQC_SMALL "Take less RAM and more time in ML-KEM, NewHope and ML-DSA" OFF)
option(LITEPQC_PORTABLE "Use no assembly, even on a Cortex-M4" OFF)
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(LITEPQC_INSTALL "Install the library, its headers and a package file" ${is_top_level})
if(LITEPQC_ENGINE_ONLY)
  set(LITEPQC_ENGINE ON)
endif()
if(LITEPQC_SMALL AND LITEPQC_ENGINE)
  message(FATAL_ERROR "LITEPQC_SMALL is for software alone, so it needs LITEPQC_ENGINE=OFF "
                      "and LITEPQC_ENGINE_ONLY=OFF.")
endif()
# A new cache entry would hide the parent project's variable of the same name.
if(NOT DEFINED LITEPQC_LITEX_INCLUDE)
  set(LITEPQC_LITEX_INCLUDE "" CACHE PATH "The folder that holds LiteX's generated/ headers")
endif()
if(NOT DEFINED LITEPQC_PORT_HEADER)
  set(LITEPQC_PORT_HEADER "" CACHE FILEPATH "A header that defines LPQC_FLUSH_DCACHE()")
endif()
if(NOT LITEPQC_ENGINE AND (LITEPQC_LITEX_INCLUDE OR LITEPQC_PORT_HEADER))
  message(FATAL_ERROR "LITEPQC_LITEX_INCLUDE and LITEPQC_PORT_HEADER need LITEPQC_ENGINE=ON.")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(FILTER sources EXCLUDE REGEX "(^|/)CMakeFiles/")

add_library(litepqc STATIC ${sources})
add_library(litepqc::litepqc ALIAS litepqc)
target_compile_features(litepqc PUBLIC c_std_11)
target_include_directories(litepqc PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                           PRIVATE .)
# So that it can go into a shared library, on a system that has them.
get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries AND NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
  set_target_properties(litepqc PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # Link-time optimisation does not see the symbols of a file that holds only assembly.
  set_source_files_properties(math/masking/rows_rv32.c PROPERTIES COMPILE_OPTIONS -fno-lto)
  # So that a program keeps only the schemes that it uses, if it links with --gc-sections.
  target_compile_options(litepqc PRIVATE -ffunction-sections -fdata-sections)
endif()

# The parent may name the CPU in any of its C options, which ASM would not get. So the C compiler
# takes the assembly for every Arm CPU, and the preprocessor keeps it for ARMv7E-M alone.
include(CheckCSourceCompiles)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_c_source_compiles("int all[__arm__ && __ELF__ && __GNUC__];" LITEPQC_TAKES_ARM_ASSEMBLY)
if(LITEPQC_TAKES_ARM_ASSEMBLY AND NOT LITEPQC_PORTABLE)
  file(GLOB_RECURSE assembly CONFIGURE_DEPENDS *.S)
  set_source_files_properties(${assembly} PROPERTIES LANGUAGE C
                              COMPILE_OPTIONS "-x;assembler-with-cpp")
  target_sources(litepqc PRIVATE ${assembly})
else()
  target_compile_definitions(litepqc PRIVATE LPQC_PORTABLE=1)
endif()

foreach(choice SMALL VERIFY_ONLY ENGINE ENGINE_ONLY)
  if(LITEPQC_${choice})
    target_compile_definitions(litepqc PRIVATE LPQC_${choice}=1)
  endif()
endforeach()

if(LITEPQC_ENGINE)
  if(LITEPQC_LITEX_INCLUDE)
    set(memory_map "${LITEPQC_LITEX_INCLUDE}/generated/mem.h")
    if(NOT EXISTS "${memory_map}")
      message(FATAL_ERROR "There is no ${memory_map}. Build the SoC first.")
    endif()
    file(STRINGS "${memory_map}" base REGEX "define LITEPQC_BASE")
    if(NOT base)
      message(FATAL_ERROR "${memory_map} has no LITEPQC_BASE. Call add_litepqc on the SoC.")
    endif()
    target_include_directories(litepqc PRIVATE "${LITEPQC_LITEX_INCLUDE}")
  endif()
  if(LITEPQC_PORT_HEADER)
    target_compile_definitions(litepqc PRIVATE "LPQC_PORT_HEADER=\"${LITEPQC_PORT_HEADER}\"")
  endif()
endif()

if(LITEPQC_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS litepqc EXPORT litepqc ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}"
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT litepqc NAMESPACE litepqc:: FILE litepqcConfig.cmake
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/litepqc")
endif()
