# Every test_* file is one CTest test. unit/ (cmocka) and cli/ (pytest) carry the label "quick";
# system/ (pytest) holds the tests that need Slurm, namespaces or many kills.

set(program "${PROJECT_BINARY_DIR}/gamecensus")
if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(WRITE "${program}-emulated" "#!/bin/sh\nexec '${emulator}' '${program}' \"$@\"\n")
  file(CHMOD "${program}-emulated" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  string(APPEND program -emulated)
endif()
set(environment "GAMECENSUS=${program}"
                "GAMECENSUS_SHARED=${PROJECT_SOURCE_DIR}/../shared")

# Stands for tests that cannot be built, so that they are not left out in silence.
function(add_skipped_test NAME REASON)
  message(STATUS "${REASON}")
  add_test(NAME ${NAME} COMMAND "${CMAKE_COMMAND}" -E echo "SKIPPED [all] ${NAME}: ${REASON}")
  set_tests_properties(${NAME} PROPERTIES LABELS quick SKIP_REGULAR_EXPRESSION SKIPPED)
endfunction()

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(CMOCKA_FOUND)
  # cmocka 2 deprecates assertions whose replacements cmocka 1 lacks.
  add_compile_options(-Wno-deprecated-declarations)
  file(GLOB sources CONFIGURE_DEPENDS unit/test_*.c)
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE gamecensus_cli PkgConfig::CMOCKA)
    target_compile_definitions(${name} PRIVATE "TESTS_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
    add_test(NAME unit/${name} COMMAND ${name})
    set_tests_properties(unit/${name} PROPERTIES LABELS quick ENVIRONMENT "${environment}")
  endforeach()
  foreach(call malloc calloc realloc aligned_alloc free mmap munmap)
    target_link_options(test_public_allocation PRIVATE "LINKER:--wrap=${call}")
  endforeach()
else()
  add_skipped_test(unit "The C tests need cmocka, which was not found")
endif()

foreach(candidate $ENV{GAMECENSUS_PYTHON} python3 /usr/bin/python3)
  execute_process(COMMAND "${candidate}" -c "import h5py, pytest" RESULT_VARIABLE missing
                  OUTPUT_QUIET ERROR_QUIET)
  if(NOT missing)
    set(python "${candidate}")
    break()
  endif()
endforeach()
if(python)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE "\\.py$" "" name "${script}")
    add_test(NAME ${name} COMMAND "${python}" -B -m pytest -q -rs -p no:cacheprovider "${script}"
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900
                         SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
    if(script MATCHES "^cli/")
      set_tests_properties(${name} PROPERTIES LABELS quick)
    endif()
  endforeach()
else()
  add_skipped_test(cli+system "The command-line tests need a Python with pytest and h5py")
endif()
