# CMake before 3.31 does not know this system.
set(WASI 1)
