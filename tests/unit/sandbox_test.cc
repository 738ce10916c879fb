#include "runtime/sandbox.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"
#include "cluster/requests.h"
#include "support/process.h"
#include "support/wat.h"

namespace muster::test {
namespace {

using shim::Sandbox;

// A module with Muster's exports whose muster_call is `body`.
std::string WriteModule(const Scratch& scratch, std::string_view body, int major = 1) {
  const std::string text =
      Concat(R"((module (memory (export "memory") 1) (func (export "_initialize"))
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

TEST_CASE("A module of another major version is refused") {
  const Scratch scratch;
  const Sandbox sandbox(WriteModule(scratch, "(i32.const 0)", 2), {});
  CHECK_THROWS_WITH(sandbox.Instantiate(), "the module speaks ABI 2, and this program ABI 1");
}

TEST_CASE("The shim performs only status patches, bindings and pod reads") {
  const auto allowed = [](const std::string& method, const std::string& path,
                          bool node_writes = false) {
    const std::string type = method == "PATCH"  ? "application/strategic-merge-patch+json"
                             : method == "POST" ? "application/json"
                                                : "";
    return shim::IsAllowed({.method = method,
                            .path = "/api/v1/" + path,
                            .content_type = type,
                            .body = type.empty() ? "" : "{}"},
                           node_writes);
  };
  CHECK(allowed("PATCH", "namespaces/ml/pods/a/status"));
  CHECK(allowed("POST", "namespaces/ml/pods/a/binding"));
  CHECK(allowed("GET", "namespaces/ml/pods/a"));
  CHECK(allowed("PATCH", "nodes/n1/status", true));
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

}  // namespace
}  // namespace muster::test
