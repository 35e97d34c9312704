# The libraries that the program links.

find_package(Threads REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
if(HDF5_IS_PARALLEL) # its headers include mpi.h
  target_link_libraries(HDF5::HDF5 INTERFACE MPI::MPI_C)
endif()
include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${HDF5_C_INCLUDE_DIRS} ${HDF5_INCLUDE_DIRS})
check_symbol_exists(H5_HAVE_FILTER_DEFLATE H5pubconf.h GAMECENSUS_HDF5_DEFLATES)
unset(CMAKE_REQUIRED_INCLUDES)
if(NOT GAMECENSUS_HDF5_DEFLATES)
  unset(GAMECENSUS_HDF5_DEFLATES CACHE) # so that another HDF5 is looked at afresh
  message(FATAL_ERROR "This HDF5 lacks the deflate filter, which every gamecensus file uses. "
                      "Choose another with -DHDF5_ROOT=FOLDER, or build HDF5 with zlib "
                      "(-DHDF5_ENABLE_ZLIB_SUPPORT=ON).")
endif()
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)
