# Everything that builds, tests and plots gamecensus, with no root. See docs/install.md.
name: gamecensus
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cmake
  - make
  - pkg-config
  - openmpi >=5
  - hdf5
  - yaml
  - gmp
  - openssl
  - cmocka
  - python
  - h5py
  - matplotlib-base
  - pandas
  - cairosvg
  - markdown-it-py
  - pytest
