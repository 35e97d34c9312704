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
tools   texlive-latex-recommended kpsewhich booktabs.sty
tools   poppler-utils      command -v pdftotext
tools   python3-markdown-it packages_python_has pytest h5py markdown_it
tools   python3-cairosvg   packages_python_has pytest h5py cairosvg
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

# Installs conda-forge's Open MPI 5 where tests/openmpi5.py looks for it.
packages_install_openmpi5() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/gamecensus-openmpi5 installer
    [[ ! -x $prefix/bin/mpirun ]] || return 0
    if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "Going on without Open MPI 5, which takes micromamba, mamba or conda to install."
        return 0
    fi
    echo "Installing into $prefix: openmpi=5"
    "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        openmpi=5 >/dev/null
} </dev/null >&2

# Puts python-chess, which draws the diagrams and which Debian 12 lacks, on PYTHONPATH.
packages_install_python_chess() {
    local folder=${XDG_CACHE_HOME:-$HOME/.cache}/gamecensus-test
    packages_python_has pytest h5py chess && return
    export PYTHONPATH=$folder/packages${PYTHONPATH:+:$PYTHONPATH}
    [[ ! -d $folder/packages/chess ]] || return 0
    echo "Installing into $folder: chess"
    python3 -m venv "$folder" &&
        "$folder/bin/pip" install --quiet --target "$folder/packages" chess==1.11.2
} </dev/null >&2
