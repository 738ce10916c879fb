#include "cluster/kubeconfig.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>

#include "support/paths.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using shim::FindApiServer;

constexpr std::string_view kPem = "-----BEGIN X-----";

std::string Kubeconfig(const std::string& cluster, const std::string& user) {
  return "apiVersion: v1\ncurrent-context: c\ncontexts:\n- name: c\n  context: {cluster: k, user: "
         "u}\n"
         "clusters:\n- name: k\n  cluster: {" +
         cluster + "}\nusers:\n- name: u\n  user: {" + user + "}\n";
}

TEST_CASE("A kubeconfig's data is inline, or in files relative to it") {
  const Scratch scratch;
  scratch.Write("sub/pki/client.pem", kPem);
  const auto endpoint = FindApiServer({scratch.Write(
      "sub/config",
      Kubeconfig(
          "server: 'https://api.example/prefix/', certificate-authority-data: "
          "LS0tLS1CRUdJTiBYLS0tLS0=",
          "client-certificate: pki/client.pem, client-key: pki/client.pem, tokenFile: token"))});
  CHECK(endpoint.url == "https://api.example/prefix");
  CHECK(endpoint.certificate_authority == kPem);
  CHECK(endpoint.client_key == kPem);
  CHECK(endpoint.token_file == scratch.Path("sub/token"));
  CHECK_FALSE(endpoint.skip_verification);
}

TEST_CASE("The files of KUBECONFIG are merged, and the first to define a thing wins") {
  const Scratch scratch;
  const std::string first = scratch.Write("first", "users:\n- {name: u, user: {token: first}}\n");
  const std::string second =
      scratch.Write("second", Kubeconfig("server: 'https://api.example'", "token: second"));
  ::setenv("KUBECONFIG", (first + ":/nonexistent:" + second).c_str(), 1);
  CHECK(FindApiServer({}).token == "first");
  CHECK_THROWS_WITH(FindApiServer({.context = "prod"}),
                    R"(the kubeconfig has no context named "prod")");
}

TEST_CASE("Without a kubeconfig, a pod's service account is used") {
  const Scratch scratch;
  scratch.Write("ca.crt", kPem);
  ::setenv("KUBECONFIG", "/nonexistent", 1);
  ::setenv("KUBERNETES_SERVICE_HOST", "::1", 1);
  ::setenv("KUBERNETES_SERVICE_PORT", "443", 1);
  const auto endpoint = FindApiServer({.service_account = scratch.Path()});
  CHECK(endpoint.url == "https://[::1]:443");
  CHECK(endpoint.certificate_authority == kPem);
  CHECK(endpoint.token_file == scratch.Path("token"));
}

TEST_CASE("No token is sent without TLS") {
  const Scratch scratch;
  CHECK(FindApiServer(
            {scratch.Write("config", Kubeconfig("server: 'http://127.0.0.1:8001'", "token: t"))})
            .token.empty());
}

TEST_CASE("A bad kubeconfig's error names the cause, and no secret") {
  const Scratch scratch;
  const std::string server = "server: 'https://api.example'";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"clusters: [\n", "config, line 2: "},
      {"a: b\nclusters: 5\n", "config, line 2: clusters: must be an array"},
      {"hunter2", "is not a kubeconfig"},
      {"", "no current-context"},
      {Kubeconfig("", ""), "has no server"},
      {Kubeconfig(server + ", certificate-authority: ca.pem", ""), "ca.pem: No such file"},
      {Kubeconfig(server, "client-key-data: hunter2!"), "client-key-data is not base64"},
      {Kubeconfig(server, "client-key-data: hunter2"), "client-key-data is not in PEM format"},
      {Kubeconfig(server, "exec: {command: hunter2}"), "exec is not supported"},
  };
  for (const auto& [content, cause] : cases) {
    CHECK_THROWS_WITH(FindApiServer({scratch.Write("config", content)}),
                      ContainsSubstring(cause) && !ContainsSubstring("hunter2"));
  }
}

}  // namespace
}  // namespace muster::test
