# What `cmake --install` and CPack deliver. No installed file names its own prefix, so the tree can
# be moved; the program looks for its data in ../share/gamecensus.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Libraries from site modules or a conda environment are then found with nothing loaded.
set_target_properties(gamecensus gamecensus_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gamecensus DESTINATION bin)
install(DIRECTORY jobs slurm DESTINATION share/gamecensus USE_SOURCE_PERMISSIONS)
install(DIRECTORY src/analysis/ DESTINATION share/gamecensus/python
        PATTERN __pycache__ EXCLUDE PATTERN *.egg-info EXCLUDE)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions
        RENAME gamecensus)
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/gamecensus")
install(TARGETS gamecensus_library EXPORT gamecensus
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/gamecensus TYPE INCLUDE)
install(EXPORT gamecensus NAMESPACE gamecensus:: FILE gamecensusConfig.cmake
        DESTINATION "${package}")
write_basic_package_version_file(gamecensusConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/gamecensusConfigVersion.cmake" DESTINATION "${package}")

# The man page is the program's own help, so it takes a program that runs here.
if(NOT CMAKE_CROSSCOMPILING)
  set(manual "${PROJECT_BINARY_DIR}/gamecensus.1")
  add_custom_command(OUTPUT "${manual}"
                     COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:gamecensus>"
                             "-DVERSION=${PROJECT_VERSION}" "-DOUTPUT=${manual}"
                             -P "${PROJECT_SOURCE_DIR}/cmake/Manual.cmake"
                     DEPENDS gamecensus cmake/Manual.cmake packaging/gamecensus.1.in VERBATIM)
  add_custom_target(gamecensus_manual ALL DEPENDS "${manual}")
  install(FILES "${manual}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gamecensus authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Counts mirror chess and perft, solves Wythoff games and walks trapped knights,\n\
over MPI and with checkpoints, into HDF5 files.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/DebianPython.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-h5py, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-pandas, slurm-client")
include(CPack)
