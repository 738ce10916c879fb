#include <fcntl.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "base/text.h"
#include "files/text_file.h"
#include "net/exec_plugin.h"
#include "support/blocking_client.h"
#include "support/process.h"
#include "support/tcp_server.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using shim::AskPlugin;

// A shell script, in which `give STATUS` prints an ExecCredential and $run counts from 1.
struct Plugin : Scratch {
  [[nodiscard]] shim::ExecPlugin Running(const std::string& script) const {
    const std::string prelude = Concat("cd ", Path(), R"(; echo >>runs; run=$(wc -l <runs)
        give() { printf '{"kind":"ExecCredential","apiVersion":")",
                                       shim::kExecV1, R"(","status":{%s}}' "$1"; }
        )");
    return {.api_version = std::string(shim::kExecV1), .command = {"sh", "-c", prelude + script}};
  }
  [[nodiscard]] std::size_t runs() const { return shim::ReadFile(Path("runs")).size(); }
};

// Answers with the request's token, and refuses the token "revoked".
void EchoToken(TcpServer::Peer& peer) {
  for (std::string request; !(request = peer.ReadRequest()).empty();) {
    const std::string rest = request.substr(request.find("Bearer ") + 7);
    const std::string token = rest.substr(0, rest.find('\r'));
    peer.Reply(token == "revoked" ? 401 : 200, token);
  }
}

TEST_CASE("A plugin gets its arguments and variables as they are, and nothing else of ours") {
  const Plugin folder;
  const shim::Descriptor inheritable(::open(folder.Write("private", "").c_str(), O_RDONLY));
  std::signal(SIGPIPE, SIG_IGN);
  shim::ExecPlugin plugin = folder.Running(R"(
    printf '%s|' "$0" "$1" "$HOME" $(readlink /proc/$$/fd/0) >given
    ls -l /proc/$$/fd >files
    sh -c 'kill -PIPE $$; touch survived'
    give '"token":"t","expirationTimestamp":"2033-05-18T05:33:20+02:00"')");
  plugin.command.insert(plugin.command.end(), {"$(id); *", ""});
  plugin.environment["HOME"] = "a b=$c";
  const shim::Identity identity = AskPlugin(plugin);
  CHECK(identity.token == "t");
  CHECK(identity.expires == 2'000'000'000'000);
  CHECK(shim::ReadFile(folder.Path("given")) == "$(id); *||a b=$c|/dev/null|");
  CHECK_THAT(shim::ReadFile(folder.Path("files")), !ContainsSubstring("private"));
  CHECK_FALSE(std::filesystem::exists(folder.Path("survived")));
}

TEST_CASE("A plugin that fails or prints rubbish gives the cause, and none of its output") {
  const Plugin folder;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"(give '"token":"hunter2"'; exit 3)", "exited with code 3"},
      {"kill -KILL $$", "was killed by signal 9"},
      {"true", "printed nothing"},
      {"yes hunter2", "printed more than 1 MiB"},
      {"echo hunter2", "did not print an ExecCredential in JSON"},
      {R"(give '"hunter2"')", "did not print an ExecCredential in JSON"},
      {R"(give '"token":"hunter2"'; echo done)", "did not print an ExecCredential in JSON"},
      {R"(give '"token":"hunter2"' | sed s/v1/v1beta1/)",
       "did not answer in client.authentication"},
      {"give ''", "gave neither a token nor a client certificate"},
      {R"(give '"token":"hunter2\r\nX: y"')", "gave a token with a control character"},
      {R"(give '"clientKeyData":"hunter2"')", "but not both"},
      {R"(give '"clientKeyData":"hunter2","clientCertificateData":"x"')", "not in PEM format"},
      {R"(give '"token":"t","expirationTimestamp":"hunter2"')", "not an RFC 3339 time"},
  };
  for (const auto& [script, cause] : cases) {
    CHECK_THROWS_WITH(AskPlugin(folder.Running(script)),
                      ContainsSubstring(cause) && !ContainsSubstring("hunter2"));
  }
  CHECK_THROWS_WITH(AskPlugin({.command = {"muster-no-such-plugin"}, .install_hint = "Get it."}),
                    "the exec plugin muster-no-such-plugin was not found. Get it.");
  CHECK_THROWS_WITH(AskPlugin({.command = {folder.Write("text", "")}}),
                    EndsWith("text cannot be started: Permission denied"));
}

TEST_CASE("A plugin that hangs is killed, and one that leaves a child behind is not waited for") {
  const Plugin folder;
  shim::ExecPlugin hanging = folder.Running("exec sleep 600");
  hanging.timeout = 200;
  CHECK_THROWS_WITH(AskPlugin(hanging), "the exec plugin sh did not end within 200ms");

  CHECK(AskPlugin(folder.Running(R"(sleep 600 & echo $! >child; give '"token":"t"')")).token ==
        "t");
  CHECK(::kill(std::stoi(shim::ReadFile(folder.Path("child"))), SIGKILL) == 0);
}

TEST_CASE("A plugin runs again when its credentials expire or are refused, once for all requests") {
  const Plugin folder;
  const TcpServer server(EchoToken);
  BlockingClient client({.url = server.url(), .plugin = folder.Running(R"(case $run in
      1) give '"token":"short","expirationTimestamp":"2020-01-01T00:00:00Z"';;
      2) give '"token":"revoked"';;
      3) exit 1;;
      *) give '"token":"lasting"';;
    esac)")});
  REQUIRE(Eventually([&] { return client.Perform().status == 401; }));

  std::vector<std::string> tokens;
  for (int i = 0; i < 5; ++i) {
    client.http.Start({.path = "/"}, [&](const shim::HttpResponse& response) {
      tokens.push_back(response.body);
      if (tokens.size() == 5) client.loop.Stop();
    });
  }
  client.loop.Run();
  CHECK(std::ranges::count(tokens, "lasting") == 5);
  CHECK(folder.runs() == 4);
}

TEST_CASE("A request that outwaits a plugin is never sent, and the client's end stops the plugin") {
  const Plugin folder;
  const TcpServer server(EchoToken);
  std::optional<BlockingClient> client(
      shim::Endpoint{.url = server.url(), .plugin = folder.Running(R"(
        [ $run = 1 ] || { echo $$ >pid; mv pid hung; exec sleep 600; }
        give '"token":"revoked"')")});
  REQUIRE(client->Perform().status == 401);
  client->http.Cancel(client->http.Start(
      {.path = "/", .timeout = 1}, [](const auto& /*response*/) { FAIL("it was cancelled"); }));
  shim::HttpResponse response;
  REQUIRE(Eventually([&] {
    response = client->Perform({.path = "/", .timeout = 100});
    return std::filesystem::exists(folder.Path("hung"));
  }));
  CHECK(response.error == "the exec plugin is still running");
  CHECK_FALSE(response.maybe_received);
  CHECK(server.requests().size() == 1);
  client.reset();
  CHECK(::kill(std::stoi(shim::ReadFile(folder.Path("hung"))), 0) != 0);
}

TEST_CASE("A token file that is empty or gone for a moment leaves the previous token in use") {
  const Scratch scratch;
  const TcpServer server(EchoToken);
  const shim::Endpoint endpoint{.url = server.url(), .token_file = scratch.Write("token", "\n")};
  CHECK_THROWS_WITH(BlockingClient(endpoint), EndsWith("token is empty"));
  scratch.Write("token", "revoked\n");
  BlockingClient client(endpoint);
  scratch.Write("token", "");
  CHECK(client.Perform().status == 401);
  CHECK(client.Perform().status == 401);
  std::filesystem::remove(endpoint.token_file);
  CHECK(client.Perform().status == 401);
  scratch.Write("token", "rotated\n");
  CHECK(client.Perform().body == "rotated");
}

}  // namespace
}  // namespace muster::test
