#include "limits/metered.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <span>
#include <wasmtime.hh>

#include "files/text_file.h"
#include "runtime/code_cache.h"
#include "runtime/sandbox.h"
#include "support/failure.h"
#include "support/paths.h"

namespace muster::test {
namespace {

constexpr std::uint64_t kFuelOfOneCall = 20'000'000'000;

auto Check(auto result) {
  if (!result) throw shim::Failure(result.err().message());
  return result.ok();
}

wasmtime::Engine& Engine() {
  static wasmtime::Engine engine = [] {
    wasmtime::Config config;
    config.consume_fuel(true);
    return wasmtime::Engine(std::move(config));
  }();
  return engine;
}

wasmtime::Module Compile(const std::string& name) {
  const std::string wasm = shim::ReadFile(ModulePath(name));
  const shim::CodeCache cache("metered " + wasm);
  const std::string cached = cache.Load().value_or("");
  std::vector<std::uint8_t> bytes(cached.begin(), cached.end());
  if (auto module = wasmtime::Module::deserialize(Engine(), bytes)) return module.ok();
  bytes.assign(wasm.begin(), wasm.end());
  wasmtime::Module module = Check(wasmtime::Module::compile(Engine(), bytes));
  bytes = Check(module.serialize());
  cache.Store(std::string(bytes.begin(), bytes.end()));
  return module;
}

const wasmtime::Module& Compiled(const std::string& name) {
  static std::map<std::string, wasmtime::Module> modules;
  if (!modules.contains(name)) modules.emplace(name, Compile(name));
  return modules.at(name);
}

wasmtime::Store CappedStore(const std::vector<std::string>& arguments) {
  wasmtime::Store store(Engine());
  store.limiter(shim::SandboxLimits{}.memory_bytes, -1, -1, -1, -1);
  wasmtime::WasiConfig wasi;
  wasi.argv(arguments);
  Check(store.context().set_wasi(std::move(wasi)));
  Check(store.context().set_fuel(kFuelOfOneCall));
  return store;
}

}  // namespace

class MeteredModule::Guest {
 public:
  Guest(const std::string& name, wasmtime::Linker linker,
        const std::vector<std::string>& arguments = {})
      : store_(CappedStore(arguments)),
        instance_(Check(linker.instantiate(store_, Compiled(name)))) {}

  wasmtime::TrapResult<std::vector<wasmtime::Val>> Call(std::string_view name,
                                                        const std::vector<wasmtime::Val>& values) {
    Check(store_.context().set_fuel(kFuelOfOneCall));
    auto result = Export<wasmtime::Func>(name).call(store_, values);
    fuel_ += kFuelOfOneCall - Check(store_.context().get_fuel());
    return result;
  }

  std::uint32_t Number(std::string_view name, std::optional<std::size_t> argument = {}) {
    std::vector<wasmtime::Val> values;
    if (argument) values.emplace_back(static_cast<std::int32_t>(*argument));
    return static_cast<std::uint32_t>(Check(Call(name, values)).at(0).i32());
  }

  std::span<char> memory() {
    const auto bytes = Export<wasmtime::Memory>("memory").data(store_);
    return {reinterpret_cast<char*>(bytes.data()), bytes.size()};
  }
  Cost cost() { return {fuel_, memory().size()}; }

 private:
  template <typename Kind>
  Kind Export(std::string_view name) {
    const auto found = instance_.get(store_, name);
    if (!found) throw shim::Failure("there is no export ", name);
    return std::get<Kind>(*found);
  }

  wasmtime::Store store_;
  wasmtime::Instance instance_;
  std::uint64_t fuel_ = 0;
};

MeteredModule::MeteredModule()
    : guest_(std::make_unique<Guest>("muster.wasm", wasmtime::Linker(Engine()))) {
  Check(guest_->Call("_initialize", {}));
}
MeteredModule::~MeteredModule() = default;

bool MeteredModule::Grants(std::size_t size) { return guest_->Number("muster_input", size) != 0; }

std::string_view MeteredModule::Call(std::string_view input) {
  const std::uint32_t address = guest_->Number("muster_input", input.size());
  if (address == 0) throw shim::Failure("no buffer for ", input.size(), " bytes");
  input.copy(&guest_->memory()[address], input.size());
  const std::uint32_t size = guest_->Number("muster_call", input.size());
  return {&guest_->memory()[guest_->Number("muster_output")], size};
}

Cost MeteredModule::cost() { return guest_->cost(); }

MeteredRun RunMetered(const std::string& module, std::string_view input, std::size_t read_size,
                      std::vector<std::string> arguments) {
  MeteredRun run;
  std::optional<MeteredModule::Guest> guest;
  wasmtime::Linker linker(Engine());
  linker.allow_shadowing(true);
  Check(linker.define_wasi());
  // WASI's fd_read or fd_write, on the first buffer of its list. `move` returns how much it moved.
  const auto define = [&](std::string_view name, const auto& move) {
    using Word = std::uint32_t;
    auto call = [&guest, move](Word /*file*/, Word buffers, Word /*count*/, Word result) {
      const std::span<char> memory = guest->memory();
      std::array<Word, 2> first{};
      std::memcpy(first.data(), &memory[buffers], sizeof first);
      const auto moved = static_cast<Word>(move(memory.subspan(first[0], first[1])));
      std::memcpy(&memory[result], &moved, sizeof moved);
      return Word{0};
    };
    Check(linker.func_wrap("wasi_snapshot_preview1", name, std::move(call)));
  };
  define("fd_read", [&](std::span<char> buffer) {
    const std::size_t size = input.copy(buffer.data(), std::min(buffer.size(), read_size));
    input.remove_prefix(size);
    return size;
  });
  define("fd_write", [&](std::span<char> buffer) {
    run.output.append(buffer.data(), buffer.size());
    return buffer.size();
  });

  arguments.insert(arguments.begin(), module);
  guest.emplace(module, std::move(linker), arguments);
  if (auto result = guest->Call("_start", {}); !result) {
    const wasmtime::TrapError error = result.err();
    const auto* exit = std::get_if<wasmtime::Error>(&error.data);
    const auto code = exit != nullptr ? exit->i32_exit() : std::nullopt;
    if (!code) throw shim::Failure(error.message());
    run.exit_code = *code;
  }
  run.cost = guest->cost();
  return run;
}

}  // namespace muster::test
