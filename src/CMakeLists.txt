# One library a layer. Each links only the layers below it.

function(gamecensus_layer NAME)
  gamecensus_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}/${NAME}")
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(gamecensus_${NAME} STATIC ${sources})
  target_link_libraries(gamecensus_${NAME} PUBLIC ${ARGN})
endfunction()

set(generated "${PROJECT_BINARY_DIR}/generated")
add_custom_target(gamecensus_version
                  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
                          "-DVERSION=${PROJECT_VERSION}" "-DOUTPUT=${generated}/base/version.h"
                          -P "${PROJECT_SOURCE_DIR}/cmake/Version.cmake"
                  BYPRODUCTS "${generated}/base/version.h" COMMENT "Checking the commit" VERBATIM)

gamecensus_layer(base Threads::Threads m PkgConfig::GMP)
add_dependencies(gamecensus_base gamecensus_version)
target_include_directories(gamecensus_base PUBLIC . "${generated}" "${PROJECT_SOURCE_DIR}/include")
gamecensus_layer(games gamecensus_base)
gamecensus_layer(job gamecensus_base)
gamecensus_layer(kinds gamecensus_job gamecensus_games)
target_link_libraries(gamecensus_job INTERFACE gamecensus_kinds) # for the list of kinds
gamecensus_layer(store gamecensus_base HDF5::HDF5 OpenSSL::Crypto)
gamecensus_layer(run gamecensus_kinds gamecensus_store MPI::MPI_C)
gamecensus_layer(cli gamecensus_run PkgConfig::YAML)
target_link_options(gamecensus_cli INTERFACE "LINKER:--undefined=alloc_exhausted") # for base/alloc.c

# The public library is the two lowest layers, and shows only the calls of include/gamecensus. It
# shares their objects with the program, so they are compiled to inline as they would for it alone.
set_target_properties(gamecensus_base gamecensus_games PROPERTIES POSITION_INDEPENDENT_CODE ON)
foreach(layer gamecensus_base gamecensus_games)
  target_compile_options(${layer} PRIVATE -fno-semantic-interposition -ffunction-sections
                                          -fdata-sections)
endforeach()
add_library(gamecensus_library SHARED $<TARGET_OBJECTS:gamecensus_base>
                                      $<TARGET_OBJECTS:gamecensus_games>)
target_link_libraries(gamecensus_library PRIVATE PkgConfig::GMP Threads::Threads m)
target_link_options(gamecensus_library PRIVATE
                    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
# It keeps only what those calls reach, which must not be an allocation that ends the process.
target_link_options(gamecensus_library PRIVATE "LINKER:--gc-sections")
if(NOT GAMECENSUS_SANITIZE) # whose own calls may stay undefined
  target_link_options(gamecensus_library PRIVATE "LINKER:--no-undefined")
endif()
set_target_properties(gamecensus_library PROPERTIES OUTPUT_NAME gamecensus EXPORT_NAME gamecensus
                      VERSION ${PROJECT_VERSION} SOVERSION 0)

add_executable(gamecensus cli/main.c)
target_link_libraries(gamecensus PRIVATE gamecensus_cli)
set_target_properties(gamecensus PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The program finds its data relative to itself: here in the build tree, as it does once installed.
set(data "${PROJECT_BINARY_DIR}/share/gamecensus")
file(MAKE_DIRECTORY "${data}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/jobs" "${data}/jobs" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/slurm" "${data}/slurm" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/analysis" "${data}/python" SYMBOLIC)
