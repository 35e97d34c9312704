# Run by CPack on the staged tree: lets Debian's python3 import the package.

if(CPACK_GENERATOR STREQUAL DEB)
  set(packages "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/lib/python3/dist-packages")
  file(MAKE_DIRECTORY "${packages}")
  file(CREATE_LINK ../../../share/gamecensus/python/gamecensus "${packages}/gamecensus" SYMBOLIC)
endif()
