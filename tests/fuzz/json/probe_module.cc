// json-probe.wasm. It has the exports of abi/muster.h, so that the program's sandbox can run it.
#include <string>

#include "fuzz/json/probe.h"
#include "muster.h"

#ifndef __wasm_simd128__
#error "Without SIMD128, the portable reader would be compared with itself."
#endif

namespace {

std::string input;
std::string output;

}  // namespace

uint32_t muster_abi_version() { return MUSTER_ABI_MAJOR << 16 | MUSTER_ABI_MINOR; }

// No sanitizer guards the end of the text here, so what follows it would mislead a reader.
char* muster_input(uint32_t length) {
  input.assign(length, ' ');
  for (int i = 0; i < 16; ++i) input += R"(0"]}\)";
  return input.data();
}

uint32_t muster_call(uint32_t length) {
  output = muster::fuzz::Probe({input.data(), length}).Text();
  return static_cast<uint32_t>(output.size());
}

const char* muster_output() { return output.data(); }
