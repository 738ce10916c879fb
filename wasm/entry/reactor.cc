// muster.wasm: the exports of abi/muster.h.
#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>

#include "base/check.h"
#include "module/instance.h"
#include "muster.h"

namespace {

constexpr std::string_view kBeyondBuffer =
    R"({"out":"error","code":"limit_exceeded","message":"the length is more than muster_input granted","line":1})"
    "\n";

struct Reactor {
  muster::Instance instance;
  std::unique_ptr<char[]> input;  // NOLINT(*-avoid-c-arrays): a vector would zero it first.
  std::size_t capacity = 0;
  std::size_t granted = 0;
  std::string_view output;
  bool in_call = false;
};

Reactor& Get() {
  static auto* const reactor = new Reactor;
  return *reactor;
}

}  // namespace

uint32_t muster_abi_version() { return MUSTER_ABI_MAJOR << 16 | MUSTER_ABI_MINOR; }

char* muster_input(uint32_t length) {
  constexpr std::size_t kUsualSize = std::size_t{64} << 10;
  Reactor& reactor = Get();
  reactor.granted = 0;
  if (length > muster::kMaxInputBytes) return nullptr;
  // A large buffer goes back to the heap as soon as a small one will do.
  const std::size_t wanted = std::max<std::size_t>(length, kUsualSize);
  if (wanted > reactor.capacity || wanted < reactor.capacity / 4) {
    reactor.input.reset();
    reactor.input = std::make_unique_for_overwrite<char[]>(wanted);  // NOLINT(*-avoid-c-arrays)
    reactor.capacity = wanted;
  }
  reactor.granted = length;
  return reactor.input.get();
}

uint32_t muster_call(uint32_t length) {
  Reactor& reactor = Get();
  // A call that trapped has left the state half changed, so the instance is not to be used again.
  muster::Check(!std::exchange(reactor.in_call, true));
  reactor.output = length <= reactor.granted ? reactor.instance.Call({reactor.input.get(), length})
                                             : kBeyondBuffer;
  reactor.in_call = false;
  return static_cast<uint32_t>(reactor.output.size());
}

const char* muster_output() { return Get().output.data(); }

const char* muster_failed_check() { return muster::FailedCheck(); }
