#include "faults/tripwire.h"

#include <cstdint>
#include <utility>

#include "base/text.h"
#include "files/text_file.h"
#include "support/failure.h"
#include "support/paths.h"

namespace muster::test {
namespace {

constexpr std::size_t kHeaderSize = 8;
constexpr char kCustomSection = 0;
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

// The contents of the first section with that id, and for a custom one, that name.
std::string_view Section(std::string_view sections, char id, std::string_view name = {}) {
  while (!sections.empty()) {
    const bool has_id = Take(sections, 1)[0] == id;
    std::string_view section = TakeSized(sections);
    if (has_id && (name.empty() || TakeSized(section) == name)) return section;
  }
  throw shim::Failure("the module lacks the section ", int{id});
}

std::size_t IndexOfFunction(std::string_view sections, std::string_view name) {
  constexpr char kFunctionNames = 1;
  std::string_view names = Section(Section(sections, kCustomSection, "name"), kFunctionNames);
  for (std::size_t left = TakeNumber(names); left > 0; --left) {
    const std::size_t index = TakeNumber(names);
    if (TakeSized(names) == name) return index;
  }
  throw shim::Failure("the module has no function ", name);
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

// The function runs `instructions` first, if its first argument is kTrippingInput or more.
std::string WithTripwire(std::string_view module, std::size_t function,
                         std::string_view instructions) {
  // local.get 0, i32.const kTrippingInput, i32.ge_u, if, the instructions, end.
  const std::string prologue = Concat("\x20", Number(0), "\x41", Number(kTrippingInput),
                                      "\x4f\x04\x40", instructions, "\x0b");
  std::string changed(Take(module, kHeaderSize));
  while (!module.empty()) {
    const char id = Take(module, 1)[0];
    const std::string_view section = TakeSized(module);
    changed += id + (id == kCodeSection ? Sized(WithPrologueAt(section, function, prologue))
                                        : Sized(section));
  }
  return changed;
}

}  // namespace

std::string ModuleWithTripwire(std::string_view instructions) {
  const std::string module = shim::ReadFile(ModulePath("muster.wasm"));
  return WithTripwire(module, IndexOfCall(Section(module.substr(kHeaderSize), kExportSection)),
                      instructions);
}

std::string ModuleThatCallsItself() {
  const std::string module = shim::ReadFile(ModulePath("muster.wasm"));
  const std::string sections = module.substr(kHeaderSize);
  // i32.const 0, call muster_call, drop.
  const std::string call = Concat("\x41", Number(0), "\x10",
                                  Number(IndexOfCall(Section(sections, kExportSection))), "\x1a");
  return WithTripwire(module, IndexOfFunction(sections, "dlmalloc"), call);
}

}  // namespace muster::test
