#include "faults/tripwire.h"

#include <cstdint>
#include <utility>

#include "base/text.h"
#include "files/text_file.h"
#include "support/failure.h"
#include "support/paths.h"

namespace muster::test {
namespace {

constexpr char kExportSection = 7;
constexpr char kCodeSection = 10;

std::string_view Take(std::string_view& bytes, std::size_t size) {
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

// Numbers are in LEB128.
std::size_t TakeNumber(std::string_view& bytes) {
  const auto byte = static_cast<std::uint8_t>(Take(bytes, 1)[0]);
  return byte < 0x80 ? byte : (byte & 0x7FU) | TakeNumber(bytes) << 7;
}

// The top bit of the last byte's seven stays clear, so it also reads as a positive signed number.
std::string Number(std::size_t number) {
  if (number < 0x40) return {static_cast<char>(number)};
  return static_cast<char>(number | 0x80) + Number(number >> 7);
}

std::string_view TakeSized(std::string_view& bytes) { return Take(bytes, TakeNumber(bytes)); }
std::string Sized(std::string_view bytes) { return Concat(Number(bytes.size()), bytes); }

std::size_t IndexOfCall(std::string_view exports) {
  for (std::size_t left = TakeNumber(exports); left > 0; --left) {
    const std::string_view name = TakeSized(exports);
    Take(exports, 1);  // Its kind.
    const std::size_t index = TakeNumber(exports);
    if (name == "muster_call") return index;
  }
  throw shim::Failure("the module does not export muster_call");
}

std::string WithPrologue(std::string_view function, std::string_view prologue) {
  std::string_view body = function;
  for (std::size_t left = TakeNumber(body); left > 0; --left) {
    TakeNumber(body);  // So many locals,
    Take(body, 1);     // of this type.
  }
  return Concat(function.substr(0, function.size() - body.size()), prologue, body);
}

// The module imports nothing, so a function's index is its place here.
std::string WithPrologueAt(std::string_view code, std::size_t index, std::string_view prologue) {
  const std::size_t count = TakeNumber(code);
  std::string changed = Number(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view function = TakeSized(code);
    changed += i == index ? Sized(WithPrologue(function, prologue)) : Sized(function);
  }
  return changed;
}

}  // namespace

std::string ModuleWithTripwire(std::string_view instructions) {
  // local.get 0, i32.const kTrippingInput, i32.ge_u, if, the instructions, end.
  const std::string prologue = Concat("\x20", Number(0), "\x41", Number(kTrippingInput),
                                      "\x4f\x04\x40", instructions, "\x0b");
  const std::string original = shim::ReadFile(ModulePath("muster.wasm"));
  std::string_view rest = original;
  std::string changed(Take(rest, 8));
  std::size_t call = 0;
  while (!rest.empty()) {
    const char id = Take(rest, 1)[0];
    const std::string_view section = TakeSized(rest);
    if (id == kExportSection) call = IndexOfCall(section);
    changed +=
        id + (id == kCodeSection ? Sized(WithPrologueAt(section, call, prologue)) : Sized(section));
  }
  return changed;
}

}  // namespace muster::test
