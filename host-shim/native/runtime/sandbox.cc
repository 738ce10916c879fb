#include "runtime/sandbox.h"

#include <condition_variable>
#include <cstring>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <wasmtime.hh>

#include "base/check.h"
#include "files/text_file.h"
#include "muster.h"
#include "protocol/limits.h"
#include "runtime/code_cache.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

// A deadline counts epochs, not time, so a process that was suspended does not overrun it.
constexpr Millis kEpochLength = 50;
constexpr std::int64_t kLargestTable = 100'000;

wasmtime::Engine MakeEngine(const SandboxLimits& limits) {
  wasmtime::Config config;
  config.epoch_interruption(limits.call_deadline != kNever);
  // Shared memory and a collected heap would both come on top of the memory cap.
  config.wasm_threads(false);
  config.wasm_gc(false);
  return wasmtime::Engine(std::move(config));
}

wasmtime::Span<std::uint8_t> Bytes(std::string& text) {
  return {reinterpret_cast<std::uint8_t*>(text.data()), text.size()};
}

// The cause, which wasmtime puts last, after the backtrace.
std::string CauseOf(std::string message) {
  message.erase(message.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  return message.substr(message.find_first_not_of(' ', message.rfind('\n') + 1));
}

auto OrThrow(auto result, std::string_view doing) {
  if (!result) throw Failure(doing, ": ", CauseOf(result.err().message()));
  return result.ok();
}

wasmtime::Module Compile(wasmtime::Engine& engine, const std::filesystem::path& path) {
  std::string wasm = ReadFile(path);
  const CodeCache cache(wasm);
  if (auto cached = cache.Load()) {
    // wasmtime refuses code from another version, configuration or processor.
    if (auto module = wasmtime::Module::deserialize(engine, Bytes(*cached))) return module.ok();
  }
  auto module = OrThrow(wasmtime::Module::compile(engine, Bytes(wasm)),
                        Concat(path.string(), " is not a WebAssembly module"));
  if (auto code = module.serialize()) {
    const std::vector<std::uint8_t> bytes = code.ok();
    cache.Store({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  return module;
}

// An instance with its own store.
class Guest {
 public:
  Guest(wasmtime::Engine& engine, const wasmtime::Module& module, std::int64_t memory_bytes,
        Millis deadline, std::optional<wasmtime::WasiConfig> wasi)
      : store_(engine), epochs_(static_cast<std::uint64_t>(deadline / kEpochLength) + 2) {
    // The sizes apply to each memory and each table, so their numbers need a limit too.
    store_.limiter(memory_bytes, kLargestTable, /*instances=*/1, /*tables=*/1, /*memories=*/1);
    wasmtime::Linker linker(engine);
    if (wasi) {
      OrThrow(store_.context().set_wasi(std::move(*wasi)), "cannot set up WASI");
      OrThrow(linker.define_wasi(), "cannot set up WASI");
    }
    RenewDeadline();
    instance_ = OrThrow(linker.instantiate(store_, module), "cannot start the module");
  }

  template <typename Kind>
  Kind Export(std::string_view name) {
    const auto found = instance_ ? instance_->get(store_, name) : std::nullopt;
    const Kind* wanted = found ? std::get_if<Kind>(&*found) : nullptr;
    if (wanted == nullptr) throw Failure("the module does not export ", name);
    return *wanted;
  }

  template <typename Parameters, typename Results>
  wasmtime::TypedFunc<Parameters, Results> Function(std::string_view name) {
    return OrThrow(Export<wasmtime::Func>(name).typed<Parameters, Results>(store_), name);
  }

  void RenewDeadline() { store_.context().set_epoch_deadline(epochs_); }
  wasmtime::Store& store() { return store_; }

 private:
  wasmtime::Store store_;
  std::uint64_t epochs_;
  std::optional<wasmtime::Instance> instance_;
};

using Nothing = std::monostate;

class Reactor final : public Module {
 public:
  explicit Reactor(Guest guest) : guest_(std::move(guest)) {
    OrThrow(guest_.Function<Nothing, Nothing>("_initialize").call(guest_.store(), {}),
            "_initialize");
    const auto get_version = guest_.Function<Nothing, std::uint32_t>("muster_abi_version");
    const std::uint32_t major =
        OrThrow(get_version.call(guest_.store(), {}), "muster_abi_version") >> 16;
    if (major != MUSTER_ABI_MAJOR) {
      throw Failure("the module speaks ABI ", major, ", and this program ABI ", MUSTER_ABI_MAJOR);
    }
  }

  std::expected<std::string_view, std::string> Call(
      std::initializer_list<std::string_view> parts) override {
    std::size_t size = 0;
    for (const std::string_view part : parts) size += part.size();
    guest_.RenewDeadline();
    try {
      const auto length = static_cast<std::uint32_t>(std::min(size, kMaxInputBytes + 1));
      const std::uint32_t input = OrThrow(input_.call(guest_.store(), length), "trap");
      if (input == 0) throw Failure("it refused ", size, " bytes of input");
      char* next = Region(input, length);
      for (const std::string_view part : parts) next += part.copy(next, part.size());
      const std::uint32_t written = OrThrow(call_.call(guest_.store(), length), "trap");
      if (written == 0) return std::string_view();
      return std::string_view(Region(OrThrow(output_.call(guest_.store(), {}), "trap"), written),
                              written);
    } catch (const Failure& failure) {
      if (const std::string place = FailedCheck(); !place.empty())
        return std::unexpected(Concat(kCheckFailedAt, place));
      const bool overran = std::string_view(failure.what()).ends_with("interrupt");
      return std::unexpected(overran ? "it overran its deadline" : failure.what());
    }
  }

  std::size_t MemoryBytes() override { return memory_.data(guest_.store()).size(); }

 private:
  // Empty if none has failed, or if the module is of ABI 1.0 or cannot say.
  std::string FailedCheck() {
    constexpr std::string_view kExport = "muster_failed_check";
    constexpr std::uint32_t kLongest = 256;
    guest_.RenewDeadline();
    try {
      auto place = guest_.Function<Nothing, std::uint32_t>(kExport).call(guest_.store(), {});
      const char* text = Region(OrThrow(std::move(place), kExport), kLongest);
      return {text, ::strnlen(text, kLongest)};
    } catch (const Failure&) {
      return {};
    }
  }

  // The module is not trusted to give addresses within its memory.
  char* Region(std::uint32_t address, std::uint32_t size) {
    const auto memory = memory_.data(guest_.store());
    if (std::size_t{address} + size > memory.size())
      throw Failure("it gave an address outside its memory");
    return reinterpret_cast<char*>(memory.data()) + address;
  }

  Guest guest_;
  wasmtime::Memory memory_ = guest_.Export<wasmtime::Memory>("memory");
  wasmtime::TypedFunc<std::uint32_t, std::uint32_t> input_ =
      guest_.Function<std::uint32_t, std::uint32_t>("muster_input");
  wasmtime::TypedFunc<std::uint32_t, std::uint32_t> call_ =
      guest_.Function<std::uint32_t, std::uint32_t>("muster_call");
  wasmtime::TypedFunc<Nothing, std::uint32_t> output_ =
      guest_.Function<Nothing, std::uint32_t>("muster_output");
};

void CountEpochs(const std::stop_token& stop, const wasmtime::Engine& engine) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(kEpochLength),
                           [&] { return stop.stop_requested(); })) {
    engine.increment_epoch();
  }
}

}  // namespace

struct Sandbox::Parts {
  Parts(const std::filesystem::path& wasm, SandboxLimits sandbox_limits)
      : limits(sandbox_limits), module(Compile(engine, wasm)) {}

  SandboxLimits limits;
  wasmtime::Engine engine = MakeEngine(limits);
  wasmtime::Module module;
  std::jthread clock{CountEpochs, std::cref(engine)};
};

Sandbox::Sandbox(const std::filesystem::path& wasm, SandboxLimits limits)
    : parts_(std::make_unique<Parts>(wasm, limits)) {}
Sandbox::~Sandbox() = default;

// It gets no WASI, because the deadline cannot interrupt a call that sleeps in the host.
std::unique_ptr<Module> Sandbox::Instantiate() const {
  const SandboxLimits& limits = parts_->limits;
  return std::make_unique<Reactor>(Guest(parts_->engine, parts_->module, limits.memory_bytes,
                                         limits.call_deadline, std::nullopt));
}

int Sandbox::Run(const Command& command) const {
  wasmtime::WasiConfig wasi;
  std::vector<std::string> arguments = {"muster"};
  arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
  wasi.argv(arguments);
  wasi.inherit_stdin();
  wasi.inherit_stdout();
  wasi.inherit_stderr();
  if (!command.input.empty() && !wasi.stdin_file(command.input))
    throw Failure("cannot read ", command.input.string());
  if (!command.output.empty() && !wasi.stdout_file(command.output))
    throw Failure("cannot write ", command.output.string());

  Guest guest(parts_->engine, parts_->module, parts_->limits.memory_bytes, kLatestTime,
              std::move(wasi));
  auto result = guest.Export<wasmtime::Func>("_start").call(guest.store(), {});
  if (result) return 0;
  const wasmtime::TrapError error = result.err();
  const auto* exit = std::get_if<wasmtime::Error>(&error.data);
  if (const auto code = exit != nullptr ? exit->i32_exit() : std::nullopt) return *code;
  throw Failure("the module stopped: ", CauseOf(error.message()));
}

std::filesystem::path SharedFile(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
         "share/muster" / name;
}

}  // namespace muster::shim
