#include "runtime/sandbox.h"

#include <wasmtime.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"
#include "cluster/permissions.h"
#include "files/text_file.h"
#include "support/process.h"
#include "support/wat.h"

namespace muster::test {
namespace {

using shim::Sandbox;

// A module with Muster's exports whose muster_call is `body`, and which also has `fields`.
std::string WriteModule(const Scratch& scratch, std::string_view body, std::string_view fields = "",
                        int major = 1) {
  const std::string text =
      Concat("(module ", fields, R"((memory (export "memory") 1) (func (export "_initialize"))
    (func (export "muster_abi_version") (result i32) (i32.const )",
             major << 16, R"())
    (func (export "muster_input") (param i32) (result i32) (i32.const 8))
    (func (export "muster_output") (result i32) (i32.const 8))
    (func (export "muster_call") (param i32) (result i32) )",
             body, "))");
  return scratch.Write("module.wasm", Assemble(text));
}

TEST_CASE("A module that traps, loops, hoards memory or lies about its output is lost") {
  const Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"unreachable", "unreachable"},
      {"(loop (br 0)) (i32.const 0)", "it overran its deadline"},
      {"(i32.div_u (i32.const 1) (i32.add (memory.grow (i32.const 100)) (i32.const 1)))",
       "divide by zero"},
      {"(i32.const 100000)", "outside its memory"},
  };
  for (const auto& [body, cause] : cases) {
    const Ran ran = Run({ProgramPath(), "eval", "--module", WriteModule(scratch, body),
                         "--module-memory", "1", "--module-deadline", "100ms"},
                        "{}");
    CHECK(ran.exit_code == 1);
    CHECK_THAT(ran.err, Catch::Matchers::ContainsSubstring(cause));
  }
}

TEST_CASE("A module cannot get around its memory cap, or sleep through its deadline") {
  const Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"(memory 1)", "memory count too high"},
      {"(memory 1 1 shared)", "threads must be enabled"},
      {"(table 1000000 funcref)", "exceeds table limits"},
      {"(table 1 funcref) (table 1 funcref)", "table count too high"},
      {"(type (array i8))", "gc feature"},
      {R"((import "wasi_snapshot_preview1" "poll_oneoff" (func (param i32 i32 i32 i32) (result i32))))",
       "unknown import"},
  };
  for (const auto& [fields, cause] : cases) {
    CHECK_THROWS_WITH(Sandbox(WriteModule(scratch, "(i32.const 0)", fields), {}).Instantiate(),
                      Catch::Matchers::ContainsSubstring(cause));
  }
}

// As wasmtime compiles it by default, with no checks of the deadline.
std::string CompiledElsewhere(const std::string& wasm) {
  wasm_engine_t* engine = wasm_engine_new();
  wasmtime_module_t* module = nullptr;
  wasm_byte_vec_t code{};
  REQUIRE(wasmtime_module_new(engine, reinterpret_cast<const std::uint8_t*>(wasm.data()),
                              wasm.size(), &module) == nullptr);
  REQUIRE(wasmtime_module_serialize(module, &code) == nullptr);
  std::string bytes(code.data, code.size);
  wasm_byte_vec_delete(&code);
  wasmtime_module_delete(module);
  wasm_engine_delete(engine);
  return bytes;
}

TEST_CASE("Cached code that is cut short, or from another wasmtime, is compiled again") {
  const Scratch scratch;
  const std::string module = WriteModule(scratch, "(loop (br 0)) (i32.const 0)");
  const auto overruns = [&] {
    return Run({ProgramPath(), "eval", "--module", module, "--module-deadline", "100ms"}, "{}",
               {"XDG_CACHE_HOME=" + scratch.Path()})
        .err.contains("it overran its deadline");
  };
  REQUIRE(overruns());
  const std::filesystem::path entry = *std::filesystem::directory_iterator(scratch.Path("muster"));
  const std::string good = shim::ReadFile(entry);
  std::string older = good;
  const auto version = older.find(Concat("\2", WASMTIME_VERSION_MAJOR));  // Its length is first.
  REQUIRE(version != std::string::npos);
  older[version + 1] = '1';
  for (const std::string& code :
       {good.substr(0, good.size() / 2), older, CompiledElsewhere(shim::ReadFile(module))}) {
    scratch.Write("muster/" + entry.filename().string(), code);
    CHECK(overruns());
    CHECK((shim::ReadFile(entry) == good));
  }
}

TEST_CASE("A module of another major version is refused") {
  const Scratch scratch;
  const Sandbox sandbox(WriteModule(scratch, "(i32.const 0)", "", 2), {});
  CHECK_THROWS_WITH(sandbox.Instantiate(), "the module speaks ABI 2, and this program ABI 1");
}

TEST_CASE("The shim performs only status patches, bindings and pod reads") {
  const auto allowed = [](const std::string& method, const std::string& path,
                          bool node_writes = false) {
    const std::string type = method == "PATCH"  ? "application/strategic-merge-patch+json"
                             : method == "POST" ? "application/json"
                                                : "";
    return shim::IsAllowed({.method = method,
                            .path = path.starts_with('/') ? path : "/api/v1/" + path,
                            .content_type = type,
                            .body = {type.empty() ? "" : "{}"}},
                           {.node_writes = node_writes});
  };
  CHECK(allowed("PATCH", "namespaces/ml/pods/a/status"));
  CHECK(allowed("POST", "namespaces/ml/pods/a/binding"));
  CHECK(allowed("GET", "namespaces/ml/pods/a"));
  CHECK(allowed("PATCH", "nodes/n1/status", true));
  const std::string claim = "/apis/resource.k8s.io/v1/namespaces/ml/resourceclaims/a";
  CHECK(allowed("PATCH", claim + "/status"));
  CHECK_FALSE(allowed("PATCH", claim));
  CHECK_FALSE(allowed("DELETE", claim));
  CHECK_FALSE(allowed("PATCH", "nodes/n1/status"));
  CHECK_FALSE(allowed("PATCH", "nodes/n1", true));
  CHECK_FALSE(allowed("DELETE", "namespaces/ml/pods/a"));
  CHECK_FALSE(allowed("PATCH", "namespaces/ml/pods/a"));
  CHECK_FALSE(allowed("POST", "namespaces/ml/pods/a/eviction"));
  for (const char* path :
       {"namespaces/ml/secrets/a", "namespaces/ml/pods/a/log", "namespaces/ml/pods/",
        "namespaces/ml/pods/..", "namespaces/ml/pods/a?watch=1", "namespaces/ml/pods/a%2flog"}) {
    CAPTURE(path);
    CHECK_FALSE(allowed("GET", path));
  }
}

TEST_CASE("The shim deletes a pod only with preemption, by its UID and with its grace period") {
  const auto allowed = [](const std::string& path, const std::string& options,
                          bool deletions = true) {
    return shim::IsAllowed({.method = "DELETE",
                            .path = "/api/v1/namespaces/ml/" + path,
                            .content_type = "application/json",
                            .body = {options}},
                           {.deletions = deletions});
  };
  const std::string by_uid = R"({"preconditions":{"uid":"u1"}})";
  CHECK(allowed("pods/a", by_uid));
  CHECK_FALSE(allowed("pods/a", by_uid, /*deletions=*/false));
  for (const char* path : {"pods", "pods/", "pods/a?gracePeriodSeconds=0", "secrets/a"})
    CHECK_FALSE(allowed(path, by_uid));
  for (const char* options :
       {"", "{}", R"({"preconditions":{"uid":""}})", R"({"preconditions":{"resourceVersion":"1"}})",
        R"({"preconditions":{"uid":"u1"},"preconditions":null})",
        R"({"preconditions":{"uid":"u1"},"gracePeriodSeconds":0})"}) {
    CAPTURE(options);
    CHECK_FALSE(allowed("pods/a", options));
  }
}

}  // namespace
}  // namespace muster::test
