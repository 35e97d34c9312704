# A toolchain for 64-bit Arm, whose programs run under qemu. Give it CMAKE_SYSROOT: a folder of
# Debian's arm64 packages, as scripts/check-install unpacks them.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
find_program(QEMU qemu-aarch64 REQUIRED NO_CMAKE_FIND_ROOT_PATH) # some tests replace PATH
set(CMAKE_CROSSCOMPILING_EMULATOR "${QEMU}" -L "${CMAKE_SYSROOT}")

# The wrappers mpicc and h5cc describe this machine's libraries, so they must not be asked.
set(libraries "${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu")
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${CMAKE_SYSROOT}")
set(ENV{PKG_CONFIG_LIBDIR} "${libraries}/pkgconfig")
set(MPI_SKIP_COMPILER_WRAPPER ON)
set(MPI_C_LIB_NAMES mpi CACHE STRING "")
set(MPI_mpi_LIBRARY "${libraries}/openmpi/lib/libmpi.so")
set(MPI_C_HEADER_DIR "${libraries}/openmpi/include")
set(HDF5_C_COMPILER_EXECUTABLE "" CACHE FILEPATH "")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
