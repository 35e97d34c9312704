# shellcheck shell=bash
# Sourced by the other scripts: what each of them needs, and how to get it.

# One need a line: its group, its Debian package, and a command that succeeds if it is there.
# Probing, rather than asking dpkg, lets site modules and conda environments count.
packages_table() {
    cat <<'TABLE'
program gcc                command -v "${CC:-cc}"
program libc6-dev          echo '#include <stdio.h>' | ${CC:-cc} -E -
program make               command -v make
program cmake              command -v cmake
program pkg-config         command -v pkg-config
program openmpi-bin        command -v mpirun
program libopenmpi-dev     pkg-config --exists ompi-c || test -e "$(mpicc --showme:incdirs | cut -d' ' -f1)/mpi.h"
program libhdf5-dev        pkg-config --exists hdf5 || command -v h5cc || command -v h5pcc
program libyaml-dev        pkg-config --exists yaml-0.1
program libgmp-dev         pkg-config --exists gmp
program libssl-dev         pkg-config --exists libcrypto
tests   libcmocka-dev      pkg-config --exists cmocka
tests   python3-pytest     packages_python_has pytest
tests   python3-h5py       packages_python_has pytest h5py
tests   python3-matplotlib packages_python_has pytest h5py matplotlib
tests   python3-pandas     packages_python_has pytest h5py pandas
tools   python3-venv       packages_python_has pytest h5py ensurepip
tools   git                command -v git
tools   hdf5-tools         command -v h5dump
tools   pgn-extract        command -v pgn-extract
tools   procps             command -v ps
tools   iproute2           command -v ip
tools   strace             command -v strace
tools   slurm-client       command -v sbatch
tools   slurmctld          command -v slurmctld
tools   slurmd             command -v slurmd
lint    git                command -v git
lint    clang-format       command -v clang-format
lint    clang-tidy         command -v clang-tidy
lint    shellcheck         command -v shellcheck
lint    python3-venv       python3 -c 'import ensurepip'
deb     dpkg-dev           command -v dpkg-shlibdeps
deb     file               command -v file
clang   clang              command -v clang
fuzz    libclang-rt-dev    compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*"
aarch64 qemu-user          command -v qemu-aarch64
aarch64 gcc-aarch64-linux-gnu command -v aarch64-linux-gnu-gcc
parallel-hdf5 libhdf5-openmpi-dev command -v h5pcc
TABLE
}

# Whether one of the Pythons that the tests would choose from has all of the named modules.
packages_python_has() {
    local python found='import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))'
    for python in ${GAMECENSUS_PYTHON:+"$GAMECENSUS_PYTHON"} /usr/bin/python3 python3; do
        "$python" -c "$found" "$@" && return
    done
    return 1
}

# Prints the packages of the named groups whose probe fails.
packages_missing() {
    local group package probe PATH=$PATH:/usr/sbin:/sbin:/usr/games
    while read -r group package probe; do
        if [[ " $* " == *" $group "* ]] && ! eval "$probe" </dev/null &>/dev/null; then
            echo "$package"
        fi
    done < <(packages_table) | sort -u
}

# Installs what the named groups lack. Fails, having named it, where that cannot be done.
# Leaves standard input and output alone.
packages_install() {
    local missing as_root=()
    mapfile -t missing < <(packages_missing "$@")
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null || [[ ! -e /etc/debian_version ]]; then
        echo "Missing, by their Debian names: ${missing[*]}"
        echo "Install them, or load their modules; docs/install.md has a way without root."
        return 1
    fi
    if ((EUID != 0)); then
        as_root=(sudo)
    fi
    echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}"
    if ! command -v "${as_root[0]:-true}" >/dev/null || ! "${as_root[@]}" true; then
        echo "That takes root. Ask for: apt-get install ${missing[*]}"
        echo "Or see docs/install.md for a way without root."
        return 1
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, though it may hold none of these packages.
    "${apt[@]}" update || true
    "${apt[@]}" install --no-install-recommends "${missing[@]}" >/dev/null
} </dev/null >&2
