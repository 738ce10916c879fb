#include "cluster/kubeconfig.h"

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"
#include "cluster/base64.h"
#include "support/failure.h"
#include "support/paths.h"
#include "support/variables.h"

namespace muster::test {
namespace {

using Words = std::vector<std::string>;

using Catch::Matchers::ContainsSubstring;
using shim::FindApiServer;

constexpr std::string_view kPem = "-----BEGIN X-----";

std::string Kubeconfig(const std::string& cluster, const std::string& user) {
  return "apiVersion: v1\ncurrent-context: c\ncontexts:\n- name: c\n  context: {cluster: k, user: "
         "u}\n"
         "clusters:\n- name: k\n  cluster: {" +
         cluster + "}\nusers:\n- name: u\n  user: {" + user + "}\n";
}

std::string Exec(const std::string& fields, const std::string& version = "v1beta1") {
  return Concat("exec: {apiVersion: client.authentication.k8s.io/", version, ", ", fields, "}");
}

TEST_CASE("A kubeconfig's data is inline, or in files relative to it") {
  const Scratch scratch;
  const auto endpoint = FindApiServer({scratch.Write(
      "sub/config",
      Kubeconfig(
          "server: 'https://api.example/prefix/', certificate-authority-data: "
          "LS0tLS1CRUdJTiBYLS0tLS0=",
          "client-certificate: pki/client.pem, client-key: pki/client.pem, tokenFile: token"))});
  CHECK(endpoint.url == "https://api.example/prefix");
  CHECK(endpoint.certificate_authority == kPem);
  CHECK(endpoint.client_key_file == scratch.Path("sub/pki/client.pem"));
  CHECK(endpoint.token_file == scratch.Path("sub/token"));
  CHECK_FALSE(endpoint.skip_verification);
  CHECK(endpoint.default_namespace == "default");
}

TEST_CASE("The files of KUBECONFIG are merged, and the first to define a thing wins") {
  const Scratch scratch;
  const std::string first = scratch.Write("first", "users:\n- {name: u, user: {token: first}}\n");
  const std::string second =
      scratch.Write("second", Kubeconfig("server: 'https://api.example'", "token: second"));
  const Variables environment(
      Variables::Values{{"KUBECONFIG", first + "::/nonexistent:" + second}});
  CHECK(FindApiServer({}).token == "first");
  CHECK_THROWS_WITH(FindApiServer({.context = "prod"}),
                    R"(the kubeconfig has no context named "prod")");
}

TEST_CASE("Without a kubeconfig, a pod's service account is used") {
  const Scratch scratch;
  scratch.Write("ca.crt", kPem);
  scratch.Write("namespace", "ml\n");
  const Variables environment({{"KUBECONFIG", scratch.Path("config")},
                               {"POD_NAMESPACE", ""},
                               {"KUBERNETES_SERVICE_HOST", "::1"},
                               {"KUBERNETES_SERVICE_PORT", "443"}});
  const auto endpoint = FindApiServer({.service_account = scratch.Path()});
  CHECK(endpoint.url == "https://[::1]:443");
  CHECK(endpoint.certificate_authority == kPem);
  CHECK(endpoint.token_file == scratch.Path("token"));
  CHECK(endpoint.default_namespace == "ml");
  CHECK_THROWS_WITH(FindApiServer({.context = "prod", .service_account = scratch.Path()}),
                    ContainsSubstring("found no kubeconfig"));
  scratch.Write("config", "");
  CHECK(FindApiServer({.service_account = scratch.Path()}).url == endpoint.url);
}

TEST_CASE("A plugin is on PATH or relative to its kubeconfig, and other credentials come first") {
  const Scratch scratch;
  const auto plugin = [&](const std::string& command, const std::string& more = "") {
    return FindApiServer({scratch.Write("sub/config",
                                        Kubeconfig("server: api.example", more + Exec(command)))})
        .plugin.value_or(shim::ExecPlugin{})
        .command;
  };
  CHECK(plugin("command: aws, args: [eks, 12, ''], env: null") == Words{"aws", "eks", "12", ""});
  CHECK(plugin("command: ../bin/login") == Words{scratch.Path("bin/login")});
  CHECK(plugin("command: /bin/login") == Words{"/bin/login"});
  CHECK(plugin("command: aws", "token: t, ").empty());
}

TEST_CASE("Base64 is padded as RFC 4648 says") {
  for (const auto& [bytes, text] : {std::pair<std::string, std::string>{"", ""},
                                    {"f", "Zg=="},
                                    {"fo", "Zm8="},
                                    {"foo", "Zm9v"},
                                    {"\xFF\xFF\xFE\x80", "///+gA=="}}) {
    CHECK(shim::EncodeBase64(bytes) == text);
    CHECK(shim::DecodeBase64(text) == bytes);
  }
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
      {"hunter2", "is not a kubeconfig: it starts with neither"},
      {"```yaml\napiVersion: v1\n```\n", "is not a kubeconfig: it starts with neither"},
      {"", "no current-context"},
      {Kubeconfig("", ""), "has no server"},
      {Kubeconfig(server + ", certificate-authority: ca.pem", ""), "ca.pem: No such file"},
      {Kubeconfig(server, "client-key-data: hunter2!"), "client-key-data is not base64"},
      {Kubeconfig(server, "client-key-data: hunter2"), "client-key-data is not in PEM format"},
      {Kubeconfig(server, "client-key: hunter2" + std::string(200, 'A')), "does not name a file"},
      {Kubeconfig(server, "client-key: key.pem"), "must be given together"},
      {Kubeconfig(server, "auth-provider: {config: {id-token: hunter2}}"), "is not supported"},
      {Kubeconfig("server: 'https://me:hunter2@api example'", ""), "is not a URL"},
      {Kubeconfig(server + ", tls-server-name: a/b", ""), "is not a host name"},
      {Kubeconfig(server + ", insecure-skip-tls-verify: true, certificate-authority-data: " +
                      shim::EncodeBase64(kPem),
                  ""),
       "cannot be combined"},
      {Kubeconfig(server, Exec("command: c", "v1alpha1")), "exec.apiVersion must be"},
      {Kubeconfig(server, Exec("command: c", "v1")), "exec.interactiveMode must be"},
      {Kubeconfig(server, Exec("args: [hunter2]")), "exec.command is missing"},
      {Kubeconfig(server, Exec("command: c, args: hunter2")), "args: must be an array"},
      {Kubeconfig(server, Exec("command: c, env: [{value: hunter2}]")), "name: is missing"},
  };
  for (const auto& [content, cause] : cases) {
    CHECK_THROWS_WITH(FindApiServer({scratch.Write("config", content)}),
                      ContainsSubstring(cause) && !ContainsSubstring("hunter2"));
  }
}

TEST_CASE("No slip of one character around a secret brings it into an error") {
  const Scratch scratch;
  const std::string start = Kubeconfig("server: api.example", "") + "- name: v\n  user:\n    ";
  int errors = 0;
  const auto check = [&](const std::string& content) {
    try {
      FindApiServer({scratch.Write("config", content)});
    } catch (const shim::Failure& failure) {
      ++errors;
      if (std::string_view(failure.what()).contains("hunter2")) FAIL(content << failure.what());
    }
  };
  for (const auto& [before, part, after] :
       {std::array<std::string, 3>{start, "token: \"hunter2\"", "\n"},
        {start, "token: hunter2", "\n    as: x\n"},
        {R"({"users":[{"user":)", R"({"token":"hunter2"})", "}]}"}}) {
    for (std::size_t at = 0; at < part.size(); ++at) {
      check(Concat(before, std::string(part).erase(at, 1), after));
      for (const char slip : std::string_view("\"'\\:,{[*&!%|\t\n"))
        check(Concat(before, std::string(part).insert(at, 1, slip), after));
    }
  }
  CHECK(errors > 300);
}

}  // namespace
}  // namespace muster::test
