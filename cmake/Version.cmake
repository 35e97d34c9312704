# A script that writes base/version.h as OUTPUT, from VERSION and the git checkout at SOURCE. The
# header is touched only when its text changes, so that nothing is recompiled for nothing.

set(COMMIT unknown)
# Sources unpacked inside some other project's checkout must not take that project's commit.
if(EXISTS "${SOURCE}/.git")
  set(git git -C "${SOURCE}" --no-optional-locks)
  execute_process(COMMAND ${git} rev-parse --short=12 HEAD RESULT_VARIABLE failed
                  OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT failed)
    set(COMMIT "${head}")
    execute_process(COMMAND ${git} status --porcelain -- CMakeLists.txt cmake include src
                    OUTPUT_VARIABLE changes)
    if(changes)
      string(APPEND COMMIT -modified)
    endif()
  endif()
endif()
configure_file("${SOURCE}/src/base/version.h.in" "${OUTPUT}" @ONLY)
