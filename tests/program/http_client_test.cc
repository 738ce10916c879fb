// Where libcurl, left to itself, would not do what Kubernetes' own client does.
#include <netdb.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"
#include "net/proxy.h"
#include "support/blocking_client.h"
#include "support/process.h"
#include "support/tcp_server.h"
#include "support/variables.h"

namespace {
std::atomic<bool> lookups_hang = false;
std::atomic<int> open_lookups = 0;
}  // namespace

// Stands in for the system's resolver, in this test program.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int getaddrinfo(const char*, const char*, const addrinfo*, addrinfo**) {
  ++open_lookups;
  muster::test::Eventually([] { return !lookups_hang; }, 30 * muster::kSecond);
  --open_lookups;
  return EAI_NONAME;
}

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using Peer = TcpServer::Peer;

const shim::HttpRequest kWrite = {"POST", "/binding", "application/json", "{}"};

TcpServer::Handler Answering(int status, const std::string& body = "",
                             const std::string& headers = "") {
  return [=](Peer& peer) {
    while (!peer.ReadRequest().empty()) peer.Reply(status, body, headers);
  };
}

TEST_CASE("When a reused connection closes without an answer, only a read is sent again") {
  const TcpServer server([](Peer& peer) {
    if (peer.ReadRequest().empty()) return;
    peer.Reply(200);
    peer.ReadRequest();
  });
  BlockingClient client({.url = server.url()});
  REQUIRE(client.Perform().ok());
  CHECK(client.Perform().ok());
  CHECK(server.requests().size() == 3);

  const shim::HttpResponse response = client.Perform(kWrite);
  CHECK(response.error == "the connection was closed before the answer");
  CHECK(response.maybe_received);
  CHECK(server.requests().size() == 4);
}

TEST_CASE("After one time-out, the connections that fell silent with it are not tried") {
  std::atomic<int> opened = 0;
  std::atomic<int> dead = 0;
  const TcpServer server([&](Peer& peer) {
    const int number = ++opened;
    while (!peer.ReadRequest().empty()) {
      Eventually([&] { return opened >= 3; });
      if (number > dead) peer.Reply(200);
    }
  });
  BlockingClient client({.url = server.url()});
  int open = 3;
  for (int i = 0; i < 3; ++i) {
    client.http.Start({.path = "/"}, [&](const shim::HttpResponse& /*response*/) {
      if (--open == 0) client.loop.Stop();
    });
  }
  client.loop.Run();
  dead = 3;
  CHECK_THAT(client.Perform({.path = "/", .timeout = 2100}).error, ContainsSubstring("timed out"));
  CHECK(client.Perform().ok());
}

TEST_CASE("A name lookup that hangs does not hold up the event loop") {
  lookups_hang = true;
  BlockingClient client({.url = "http://api.invalid", .proxy_url = "http://proxy.invalid"});
  const shim::HttpResponse response = client.Perform({.path = "/", .timeout = 300});
  CHECK_THAT(response.error, ContainsSubstring("timed out"));
  CHECK_FALSE(response.maybe_received);
  CHECK(Eventually([] { return open_lookups == 1; }, 10 * kSecond));
  lookups_hang = false;
  CHECK(Eventually([] { return open_lookups == 0; }));
}

TEST_CASE("A large write goes out whole over HTTP/1.1, and a redirect is not followed") {
  const TcpServer elsewhere(Answering(200));
  const TcpServer server(Answering(307, "", "Location: " + elsewhere.url() + "/\r\n"));
  BlockingClient client({.url = server.url() + "/prefix/", .token = "hunter2"});
  const std::string body(2 << 20, ' ');
  CHECK(client.Perform({"PATCH", "/status", "application/json", body}).status == 307);
  const std::string request = server.requests().at(0);
  CHECK(request.ends_with("\r\n\r\n" + body));
  CHECK_THAT(request.substr(0, request.size() - body.size()),
             StartsWith("PATCH /prefix/status HTTP/1.1\r\n") && !ContainsSubstring("Expect"));
  CHECK(elsewhere.requests().empty());
}

TEST_CASE("Answers may be compressed, and the size limit is on what they expand to") {
  const auto gzipped = [](const std::string& command) {
    return Answering(200, Run({"sh", "-c", command + " | gzip -1"}).out,
                     "Content-Encoding: gzip\r\n");
  };
  const TcpServer small(gzipped("echo pods"));
  CHECK(BlockingClient({.url = small.url()}).Perform().body == "pods\n");
  BlockingClient({.url = small.url(), .compression = false}).Perform();
  CHECK_THAT(small.requests().at(0), ContainsSubstring("Accept-Encoding: gzip\r\n"));
  CHECK_THAT(small.requests().at(1), !ContainsSubstring("Accept-Encoding"));

  const TcpServer huge(gzipped("head -c 64M /dev/zero"));
  CHECK(BlockingClient({.url = huge.url()}).Perform().too_large);
}

TEST_CASE("Retry-After is seconds or a date, and an hour at most") {
  const std::vector<std::pair<std::string, std::optional<Millis>>> cases = {
      {"7", 7 * kSecond},
      {"86400", kHour},
      {"Fri, 31 Dec 2100 23:59:59 GMT", kHour},
      {"-1", std::nullopt},
      {"soon", std::nullopt},
      {"Thu, 01 Jan 2015 00:00:00 GMT", std::nullopt}};
  for (const auto& [header, pause] : cases) {
    CAPTURE(header);
    const TcpServer server(Answering(429, "", "Retry-After: " + header + "\r\n"));
    CHECK(BlockingClient({.url = server.url()}).Perform().retry_after == pause);
  }
}

TEST_CASE("An answer that is cut short is no answer") {
  const TcpServer server([](Peer& peer) {
    peer.ReadRequest();
    peer.Send("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}");
  });
  const shim::HttpResponse response = BlockingClient({.url = server.url()}).Perform(kWrite);
  CHECK(response.status == 0);
  CHECK(response.maybe_received);
}

TEST_CASE("A write that a proxy refuses to tunnel was not sent, and the proxy saw no token") {
  const TcpServer proxy(Answering(407));
  const Variables environment(Variables::Values{{"no_proxy", "*"}, {"NO_PROXY", "*"}});
  const shim::HttpResponse response =
      BlockingClient({.url = "https://api.localhost",
                      .proxy_url = "http://me:hunter2@" + proxy.address(),
                      .token = "the-token"})
          .Perform(kWrite);
  CHECK_THAT(response.error, ContainsSubstring("407") && !ContainsSubstring("hunter2"));
  CHECK_FALSE(response.maybe_received);
  CHECK_THAT(proxy.requests().at(0),
             StartsWith("CONNECT api.localhost:443 ") && !ContainsSubstring("the-token"));
}

TEST_CASE("The proxy variables are read as Go reads them") {
  const Variables none({{"HTTPS_PROXY", ""},
                        {"https_proxy", ""},
                        {"HTTP_PROXY", ""},
                        {"http_proxy", ""},
                        {"NO_PROXY", ""},
                        {"no_proxy", ""}});
  const auto choice = [](const std::string& server, const Variables::Values& values) {
    const Variables environment(values);
    return shim::ChooseProxy(shim::ParseUrl(server, "https").value_or(shim::Url{}), "");
  };
  CHECK(choice("api", {{"HTTPS_PROXY", "upper"}, {"https_proxy", "lower"}}) == "http://upper:80");
  CHECK(choice("api", {{"https_proxy", "socks5://u:p@s"}}) == "socks5h://u:p@s:1080");
  CHECK(choice("http://api", {{"HTTP_PROXY", "https://p"}}) == "https://p:443");
  CHECK(choice("api", {{"HTTP_PROXY", "p"}, {"ALL_PROXY", "p"}}).empty());
  CHECK_THROWS_WITH(choice("api", {{"HTTPS_PROXY", "ftp://me:hunter2@p"}}),
                    "HTTPS_PROXY is not an http, https or socks5 URL");

  const std::vector<std::tuple<std::string, std::string, bool>> exemptions = {
      {"localhost:6443", "", true},
      {"127.0.0.2", "", true},
      {"[::1]", "", true},
      {"api.example", "", false},
      {"api.example", "*", true},
      {"API.example", "other, Example", true},
      {"example", "example", true},
      {"counterexample", "example", false},
      {"example", ".example", false},
      {"api.example", "*.example", true},
      {"api.example", "example:443", true},
      {"api.example:6443", "example:443", false},
      {"10.96.0.1", "10.96.0.0/12", true},
      {"10.112.0.1", "10.96.0.0/12", false},
      {"10.96.0.1", "10.96.0.1/33,10.96.0.1/,0.1", false},
      {"10.96.0.1:6443", "10.96.0.1:6443", true},
      {"[fd00::1]", "fd00::/8", true},
      {"[fd00::1]", "fd00:0::1", true},
      {"[fd00::1]", "[fd00::1]:6443", false},
  };
  for (const auto& [server, list, exempt] : exemptions) {
    CAPTURE(server, list);
    CHECK(choice(server, {{"HTTPS_PROXY", "p"}, {"NO_PROXY", list}}).empty() == exempt);
  }
}

TEST_CASE("libcurl does not read the proxy variables behind our back") {
  const TcpServer server(Answering(200));
  const TcpServer proxy(Answering(502));
  const Variables environment({{"http_proxy", proxy.url()},
                               {"all_proxy", proxy.url()},
                               {"no_proxy", ""},
                               {"NO_PROXY", ""}});
  CHECK(BlockingClient({.url = server.url()}).Perform().status == 200);
}

TEST_CASE("A password in the URL, and a token that the server quotes, are not shown") {
  const TcpServer server(Answering(401, "bad token: hunter2"));
  BlockingClient client({.url = "http://me:swordfish@" + server.address(), .token = "hunter2"});
  CHECK(client.http.url() == server.url());
  CHECK(client.Perform().Problem() == "HTTP 401: bad token: [hidden]");
}

}  // namespace
}  // namespace muster::test
