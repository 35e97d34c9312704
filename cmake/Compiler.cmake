# Language level, warnings and sanitizers, and the rule that turns a folder into a library.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)

# Plans are made from cost estimates, so floating point must round alike on every CPU.
add_compile_options(-ffp-contract=off)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
  add_compile_options(-Wno-bitwise-instead-of-logical) # the kernels write & to avoid a branch
endif()
if(GAMECENSUS_WERROR)
  add_compile_options(-Werror)
endif()
if(GAMECENSUS_SANITIZE)
  add_compile_options(-fsanitize=${GAMECENSUS_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GAMECENSUS_SANITIZE})
endif()

# Sets OUT to the C files under FOLDER. Files named *_avx2.c and *_avx512.c alone are compiled for
# those instruction sets, and only on x86-64; base/cpu.h tells at run time whether they may be called.
function(gamecensus_sources OUT FOLDER)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${FOLDER}/*.c")
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vbmi2
             -mavx512vpopcntdq)
  foreach(source IN LISTS sources)
    if(source MATCHES "_(avx2|avx512)\\.c$")
      set(flags ${${CMAKE_MATCH_1}})
      # These take long to build under ThreadSanitizer, which checks the code that they share with
      # the portable kernels. The fuzzers call none.
      if(GAMECENSUS_SANITIZE STREQUAL "thread" OR CMAKE_BUILD_TYPE STREQUAL "Fuzz")
        list(APPEND flags -fno-sanitize=all -O0)
      endif()
      if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
        set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "${flags}")
      else()
        list(REMOVE_ITEM sources "${source}")
      endif()
    endif()
  endforeach()
  set(${OUT} ${sources} PARENT_SCOPE)
endfunction()
