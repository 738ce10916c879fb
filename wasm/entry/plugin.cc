// muster-plugin.wasm: the exports that kube-scheduler-wasm-extension calls.
#include "plugin/plugin.h"

#include <cstdint>

#include "base/check.h"
#include "base/text.h"
#include "plugin/config.h"
#include "plugin/host.h"

// NOLINTNEXTLINE(*-reserved-identifier): the linker chose this name.
extern "C" void __wasm_call_ctors();

void muster::ReportFailedCheck(std::string_view place) {
  plugin::host::Log(Concat("muster: ", kCheckFailedAt, place));
}

namespace muster::plugin {
namespace {

constexpr std::int32_t kSuccess = 0;  // The scheduling framework's status code.

Plugin* instance = nullptr;

}  // namespace

[[clang::export_name("_start")]] void Start() {
  __wasm_call_ctors();
  const auto config = host::Config();
  if (!config) host::Exit("muster: guestConfig is too large");
  const auto settings = ParseGuestConfig(*config);
  if (!settings) host::Exit("muster: guestConfig: " + settings.error().Message());
  instance = new Plugin(*settings);
}

[[clang::export_name("prescore")]] std::int32_t PreScore() {
  Checked(instance).PreScore();
  return kSuccess;
}

[[clang::export_name("score")]] std::int64_t Score() {
  return std::int64_t{Checked(instance).Score()} << 32 | kSuccess;
}

[[clang::export_name("reserve")]] std::int32_t Reserve() {
  Checked(instance).Reserve();
  return kSuccess;
}

[[clang::export_name("unreserve")]] void Unreserve() { Checked(instance).Unreserve(); }

}  // namespace muster::plugin
