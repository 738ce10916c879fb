module muster/examples/embedding

go 1.24.0

require github.com/tetratelabs/wazero v1.7.2
