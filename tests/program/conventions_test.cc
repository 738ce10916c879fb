// What anyone expects of a command: help, exit codes, logs and behaviour on a terminal.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sstream>

#include "base/text.h"
#include "files/text_file.h"
#include "support/json.h"
#include "support/process.h"
#include "support/tcp_server.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;
using Words = std::vector<std::string>;

const Words kNoCluster = {"KUBECONFIG=/nonexistent", "KUBERNETES_SERVICE_HOST=", "TERM=xterm"};

Ran Muster(Words words) {
  words.insert(words.begin(), ProgramPath());
  return Run(words, "", kNoCluster);
}

// Runs a shell command on a terminal of its own. Out is what that shows.
Process OnTerminal(const std::string& command) {
  return Process(
      {"env", "SHELL=/bin/sh", "script", "--quiet", "--return", "--command", command, "/dev/null"},
      kNoCluster);
}

std::string WriteKubeconfig(const Scratch& scratch, const std::string& server,
                            const std::string& user = "") {
  return scratch.Write("config", Concat("kind: Config\ncurrent-context: c\ncontexts: [{name: c, "
                                        "context: {cluster: k, user: u}}]\n",
                                        "clusters: [{name: k, cluster: {server: '", server,
                                        "'}}]\n", "users: [{name: u, user: {", user, "}}]\n"));
}

TEST_CASE("muster alone lists the commands, and each has help with an example") {
  const Ran alone = Muster({});
  CHECK(alone.exit_code == 0);
  CHECK(alone.out == Muster({"--help"}).out);
  CHECK(alone.out == Muster({"help"}).out);
  std::istringstream lines(alone.out.substr(alone.out.find("COMMANDS:\n") + 10));
  Words commands;
  for (std::string line; std::getline(lines, line) && !line.empty();)
    std::istringstream(line) >> commands.emplace_back();
  CHECK(commands ==
        Words{"run", "groups", "queue", "fit", "eval", "simulate", "replay", "ui", "help"});
  for (const std::string& command : commands) {
    const Ran help = Muster({command, "-h"});
    CHECK_THAT(help.out.substr(help.out.find("Example")), ContainsSubstring("muster " + command));
    CHECK(help.err.empty());
    CHECK(help.exit_code == 0);
  }
  CHECK(Muster({"help", "groups"}).out == Muster({"groups", "--help"}).out);
  CHECK(Muster({"--version"}).out == "muster " MUSTER_VERSION "\n");
  CHECK(Run({"sh", "-c", ProgramPath() + " --version >/dev/full"}).exit_code == 1);
}

TEST_CASE("A bad command line names the mistake on stderr, and exits with 2") {
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"grups"}, R"(unknown command "grups")"}, {{"help", "grups"}, R"(unknown command "grups")"},
      {{"run", "--lisen", "x"}, "--lisen"},      {{"run", "groups"}, "groups"},
      {{"run", "--qps", "0"}, "--qps"},          {{"run", "--log-format", "xml"}, "--log-format"},
      {{"groups", "-o", "yaml"}, "--output"},    {{"groups", "-n", "../nodes"}, "--namespace"},
      {{"replay"}, "FILE is required"},
  };
  for (const auto& [words, mistake] : cases) {
    const Ran ran = Muster(words);
    CHECK_THAT(ran.err,
               StartsWith("muster: ") && ContainsSubstring(mistake) && ContainsSubstring("--help"));
    CHECK(ran.out.empty());
    CHECK(ran.exit_code == 2);
  }
}

TEST_CASE("With --log-format json every line is an entry, the last words too") {
  const Scratch scratch;
  const TcpServer server([](TcpServer::Peer& peer) {
    while (!peer.ReadRequest().empty())
      peer.Reply(403, R"({"message":"no \"way\"\n\u001b[2J\u009b"})");
  });
  const Ran ran = Muster({"run", "--log-format", "json", "--dry-run", "--kubeconfig",
                          WriteKubeconfig(scratch, server.url())});
  const Lines entries = ParseLines(ran.err);
  REQUIRE(entries.size() == 2);
  CHECK(entries[0]["level"] == "info");
  CHECK(entries[1]["level"] == "error");
  CHECK_THAT(entries[1]["time"].get<std::string>(), EndsWith("Z"));
  CHECK_THAT(entries[1]["msg"].get<std::string>(), EndsWith(R"(HTTP 403: no "way"  [2J )"));
  CHECK(ran.exit_code == 1);
  CHECK_THAT(
      Muster({"run", "--log-level", "warn", "--dry-run", "--kubeconfig", scratch.Path("config")})
          .err,
      StartsWith("muster: cannot list"));
}

TEST_CASE("A settings file cannot set what the program has to know of") {
  const Scratch scratch;
  const TcpServer server([](TcpServer::Peer& /*peer*/) {});
  const Ran ran =
      Muster({"run", "--kubeconfig", WriteKubeconfig(scratch, server.url()), "--settings",
              scratch.Write("settings.yaml", "qps: 5\npublishLoad: true\n")});
  CHECK_THAT(ran.err, EndsWith("settings.yaml, line 2: publishLoad: use --publish-load\n"));
  CHECK(ran.exit_code == 1);
}

TEST_CASE("A settings file that is not one object is refused with the place of the slip") {
  const Scratch scratch;
  const TcpServer server([](TcpServer::Peer& /*peer*/) {});
  for (const auto& [text, cause] :
       {std::pair{"```yaml\nqps: 5\n```\n", "settings is not a settings file: it starts with"},
        {"{\"qps\": 5,\n\"scoring\": {]}", "settings, line 2: "},
        {"{\"qps\": 5}\n\n{\"op\": \"close\"}", "settings, line 3: "}}) {
    const Ran ran = Muster({"run", "--kubeconfig", WriteKubeconfig(scratch, server.url()),
                            "--settings", scratch.Write("settings", text)});
    CHECK_THAT(ran.err, ContainsSubstring(cause));
    CHECK(ran.exit_code == 1);
  }
}

TEST_CASE("muster groups gives up on a server that keeps failing, or that is no API server") {
  const Scratch scratch;
  for (const auto& [status, cause] :
       {std::pair{503, "HTTP 503"}, {200, "the answer is not a list"}}) {
    const TcpServer server([status](TcpServer::Peer& peer) {
      while (!peer.ReadRequest().empty()) peer.Reply(status, "{}");
    });
    const Ran ran = Muster({"groups", "--kubeconfig", WriteKubeconfig(scratch, server.url())});
    CHECK_THAT(ran.err, ContainsSubstring("muster: cannot list pods") && ContainsSubstring(cause));
    CHECK(ran.out.empty());
    CHECK(ran.exit_code == 1);
  }
}

TEST_CASE("Long work shows its progress on a terminal, on stderr, and nowhere else") {
  const Scratch scratch;
  Process piped({ProgramPath(), "eval"});
  // The input stays open until the progress has shown.
  Process shown =
      OnTerminal(Concat("until [ -e ", scratch.Path("seen"), " ]; do sleep 0.1; done | ",
                        ProgramPath(), " eval >", scratch.Path("out")));
  CHECK(Eventually([&] { return shown.Out().contains("\revaluating: 2s"); }));
  scratch.Write("seen", "");
  CHECK(shown.Wait() == 0);
  CHECK_THAT(shown.Out(), EndsWith("\r\x1b[K\r"));
  CHECK(shim::ReadFile(scratch.Path("out")).empty());
  piped.CloseInput();
  CHECK(piped.Wait() == 0);
  CHECK(piped.Err().empty());
}

TEST_CASE("An exec plugin gets the terminal as interactiveMode says, and never with --stdio") {
  const Scratch scratch;
  const TcpServer server([](TcpServer::Peer& /*peer*/) {});
  scratch.Write("login", R"(read code; echo "code=$code $KUBERNETES_EXEC_INFO" >&2; exit 1)");
  const auto command = [&](const std::string& mode) {
    const std::string user =
        Concat("exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, args: [",
               scratch.Path("login"), "], interactiveMode: ", mode, "}");
    return ProgramPath() + " run --kubeconfig " +
           WriteKubeconfig(scratch, "https://" + server.address(), user);
  };
  const auto shown = [&](const std::string& mode, const std::string& flags = "") {
    Process terminal = OnTerminal(command(mode) + flags);
    terminal.Write("1234\n");
    CHECK(terminal.Wait() == 1);
    return terminal.Out();
  };
  CHECK_THAT(shown("IfAvailable"),
             ContainsSubstring("code=1234 ") && ContainsSubstring(R"("interactive":true)"));
  CHECK_THAT(shown("Never"), ContainsSubstring("code= "));
  CHECK_THAT(shown("IfAvailable", " --stdio"),
             ContainsSubstring("code= ") && ContainsSubstring(R"("interactive":false)"));
  CHECK_THAT(shown("Always", " --stdio"), ContainsSubstring("standard input is taken by --stdio"));
  CHECK_THAT(Run({"sh", "-c", command("Always")}).err,
             ContainsSubstring("standard input is not a terminal"));
}

}  // namespace
}  // namespace muster::test
