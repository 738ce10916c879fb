#include <arpa/inet.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "base/text.h"
#include "cluster/control_plane.h"
#include "stream/files.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

const std::string kUsualHeaders = "Host: localhost\r\nContent-Type: application/json\r\n";

// One HTTP request on a connection of its own, byte for byte as given.
class Call {
 public:
  Call(const std::string& address, const std::string& text)
      : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const auto port = static_cast<std::uint16_t>(std::stoi(address.substr(address.find(':') + 1)));
    const sockaddr_in server{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0)
      FAIL("cannot connect");
    WriteAll(socket_.get(), text);
  }

  Call(const std::string& address, const std::string& verb, const std::string& body,
       const std::string& headers = kUsualHeaders)
      : Call(address, Concat("POST /extender/", verb, " HTTP/1.1\r\nConnection: close\r\n", headers,
                             "Content-Length: ", body.size(), "\r\n\r\n", body)) {}

  // The status, a space, and the body.
  [[nodiscard]] std::string Response() const {
    std::string text;
    ReadAll(socket_.get(), [&](std::string_view bytes) { text += bytes; });
    return text.substr(9, 4) + text.substr(text.find("\r\n\r\n") + 4);
  }

 private:
  shim::Descriptor socket_;
};

std::string BindArguments(const TestPod& pod) {
  return Json({{"PodName", pod.name()},
               {"PodNamespace", "ml"},
               {"PodUID", pod.Ref()["uid"]},
               {"Node", "n1"}})
      .dump();
}

std::string Get(const std::string& address, const std::string& path) {
  return Call(address, "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
      .Response();
}

TEST_CASE("Filter and prioritize follow the protocol, with nodeCacheCapable on and off") {
  ControlPlane cluster;
  cluster.AddNode("n1", 0, "4");
  const auto pods = cluster.Create({TestPod("alone"), TestPod("short").Gang("g", 2)});
  const Muster muster(cluster, {"--listen", "127.0.0.1:0"});
  const std::string address = muster.Address("/extender");
  const Json names = {"n1"};
  const Json nodes = {{"items", {TestNode("n1")}}};
  for (const bool cached : {true, false}) {
    const auto call = [&](const std::string& verb, const TestPod& pod) {
      const Json body = {{"Pod", pod.json},
                         {"NodeNames", cached ? names : Json()},
                         {"Nodes", cached ? Json() : nodes}};
      return Json::parse(Call(address, verb, body.dump()).Response().substr(4));
    };
    CHECK(call("filter", pods[0]) ==
          (cached ? Json({{"NodeNames", names}}) : Json({{"Nodes", nodes}})));
    CHECK(call("choose", pods[0]) == call("filter", pods[0]));
    const Json refusal = call("filter", pods[1]);
    CHECK((cached ? refusal["NodeNames"] : refusal["Nodes"]["items"]) == Json::array());
    CHECK(refusal["FailedAndUnresolvableNodes"]["n1"] ==
          "muster.sched: the pod's gang has too few members");
    CHECK(call("prioritize", pods[0]) == R"([{"Host":"n1","Score":78}])"_json);
  }
}

TEST_CASE(
    "What a web page could forge, and what is malformed or too large, gets a 4xx with the cause") {
  ControlPlane cluster;
  const std::string bind = BindArguments(cluster.Create({TestPod("a")})[0]);
  const Muster muster(cluster, {"--listen", "127.0.0.1:0"});
  const std::string address = muster.Address("/extender");
  const auto answer = [&](const auto&... request) { return Call(address, request...).Response(); };
  CHECK_THAT(answer("bind", bind, kUsualHeaders + "Origin: http://localhost\r\n"),
             StartsWith("403 requests with an Origin"));
  CHECK_THAT(answer("bind", bind, "Host: 127.0.0.1.example\r\nContent-Type: application/json\r\n"),
             StartsWith("403 the Host"));
  CHECK_THAT(
      answer("bind", bind, "Host: localhost\r\nContent-Type: text/plain; application/json\r\n"),
      StartsWith("415 "));
  CHECK_THAT(Get(address, "/extender/bind"), StartsWith("405 "));
  CHECK_THAT(answer("preempt", bind), StartsWith("404 "));
  CHECK_THAT(answer("bind", "{}"), StartsWith("400 PodNamespace: is missing"));
  CHECK_THAT(answer("bind", BindArguments(TestPod("a/../b"))), StartsWith("400 pod.name: "));
  CHECK_THAT(answer("filter", R"({"Pod":)"), StartsWith("400 Pod: the message ends"));
  CHECK_THAT(answer("filter", "{\"NodeNames\":[],\"Pod\":{\"metadata\":{x,\n{\"op\":\"close\"}}}}"),
             StartsWith("400 "));
  CHECK_THAT(answer("POST /extender/bind HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n"),
             StartsWith("413 the body is larger"));
  CHECK_THAT(answer("hello\r\n\r\n"), StartsWith("400 malformed HTTP"));
  CHECK(cluster.Bound("a") == 0);
  CHECK(answer("bind", bind) == R"(200 {"Error":""})");
  CHECK(cluster.Bound("a") == 1);
}

TEST_CASE("5,000 bind calls are held without a thread each, and all are answered at shutdown") {
  constexpr int kCalls = 5000;
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
  const ControlPlane cluster;
  Muster muster(cluster, {"--listen", "127.0.0.1:0", "--stdio", "--gang-timeout", "10m"});
  const std::string address = muster.Address("/extender");
  // Given to the module directly: creating them on the server would only take longer.
  const auto gang = GangOf("g", kCalls + 1, kCalls + 1);
  for (const TestPod& pod : gang) muster.Write(pod.json.dump());
  REQUIRE(muster.Stats()["pods"] == kCalls + 1);

  std::vector<Call> calls;
  calls.reserve(kCalls);
  for (std::size_t i = 0; i < kCalls; ++i)
    calls.emplace_back(address, "bind", BindArguments(gang[i]));
  REQUIRE(Eventually([&] { return muster.Stats()["reservations"] == kCalls; }));
  const std::filesystem::directory_iterator threads(Concat("/proc/", muster.pid(), "/task"));
  CHECK(std::ranges::distance(threads) < 200);
  muster.Signal(SIGTERM);
  CHECK(std::ranges::all_of(calls, [](const Call& call) {
    return call.Response().starts_with(R"(200 {"Error":"muster.sched: )");
  }));
  CHECK(muster.Wait() == 0);
}

TEST_CASE("After a trap, open calls fail, held binds are reserved again, and readiness returns") {
  ControlPlane cluster;
  const auto gang = cluster.Create(GangOf("g", 2, 2));
  Muster muster(cluster, {"--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0", "--stdio",
                          "--module-memory", "8"});
  const Call held(muster.Address("/extender"), "bind", BindArguments(gang[0]));
  muster.Write(
      Json({{"op", "reserve"}, {"id", "open"}, {"pod", TestPod("unseen").Ref()}, {"node", "n1"}})
          .dump());
  REQUIRE(Eventually([&] { return muster.Stats()["reservations"] == 2; }));

  muster.Write(Json({{"kind", "Secret"}, {"data", std::string(9 << 20, 'x')}}).dump());
  CHECK(muster.Answer("open")["code"] == "module_restarted");
  CHECK(Call(muster.Address("/extender"), "bind", BindArguments(gang[1])).Response() ==
        R"(200 {"Error":""})");
  CHECK(held.Response() == R"(200 {"Error":""})");
  CHECK(cluster.Bound("g") == 2);
  CHECK(Get(muster.Address("/metrics"), "/readyz") == "200 ok\n");
  CHECK_THAT(Get(muster.Address("/metrics"), "/metrics"),
             ContainsSubstring("\nmuster_module_restarts_total 1\n"));
}

TEST_CASE("When the API server dies, Muster stays alive but is not ready") {
  auto cluster = std::make_unique<ControlPlane>();
  const Muster muster(*cluster, {"--metrics-listen", "127.0.0.1:0"});
  const std::string address = muster.Address("/metrics");
  CHECK(Get(address, "/readyz") == "200 ok\n");
  cluster->AddNode("n1", 0);
  REQUIRE(Eventually([&] { return Get(address, "/metrics").contains("\nmuster_nodes 1\n"); }));
  cluster.reset();
  CHECK(Eventually([&] { return Get(address, "/readyz").starts_with("503"); }));
  CHECK(Get(address, "/healthz") == "200 ok\n");
}

}  // namespace
}  // namespace muster::test
