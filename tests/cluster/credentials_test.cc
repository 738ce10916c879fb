#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>

#include "base/text.h"
#include "cluster/base64.h"
#include "cluster/control_plane.h"
#include "cluster/kubeconfig.h"
#include "support/blocking_client.h"
#include "support/tcp_server.h"
#include "support/variables.h"

namespace muster::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

const std::string kKubectl = SourcePath(".tools/cluster/bin/kubectl");

// The user that the server takes the client for, or the problem.
std::string WhoIs(BlockingClient& client) {
  const shim::HttpResponse response = client.Perform(
      {"POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", "application/json",
       R"({"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"})"});
  if (!response.ok()) return response.Problem();
  return Json::parse(response.body)["status"]["userInfo"]["username"];
}

std::string WhoIs(const shim::KubeconfigChoice& choice) {
  BlockingClient client(shim::FindApiServer(choice));
  return WhoIs(client);
}

// One control plane for all sections, and ways to write kubeconfigs beside its keys.
struct Access {
  [[nodiscard]] std::string Path(const std::string& name) const {
    return fs::path(cluster.folder()) / name;
  }
  [[nodiscard]] std::string Read(const std::string& name) const {
    return shim::ReadFile(Path(name));
  }
  std::string Write(const std::string& name, const std::string& content) const {
    std::ofstream(Path(name)) << content;
    return Path(name);
  }

  // `changes` are merged into a cluster that works.
  std::string Config(const Json& changes, const Json& user) const {
    Json server = {{"server", admin.url}, {"certificate-authority", "ca.crt"}};
    if (!changes.empty()) server.merge_patch(changes);
    return Write(
        "config",
        Json({{"current-context", "c"},
              {"contexts", {{{"name", "c"}, {"context", {{"cluster", "k"}, {"user", "u"}}}}}},
              {"clusters", {{{"name", "k"}, {"cluster", server}}}},
              {"users", {{{"name", "u"}, {"user", user}}}}})
            .dump());
  }
  [[nodiscard]] std::string WhoVia(const Json& changes) const {
    return WhoIs({Config(changes, {{"token", admin.token}})});
  }

  // A user whose plugin runs `script` in the folder, and then prints what Give has left.
  [[nodiscard]] Json Exec(const std::string& script, const std::string& version = "v1") const {
    fs::permissions(
        Write("plugin", Concat("#!/bin/sh\ncd ", Path(""), "\n", script, "\ncat given\n")),
        fs::perms::owner_all);
    return {{"exec",
             {{"apiVersion", "client.authentication.k8s.io/" + version},
              {"command", "./plugin"},
              {"interactiveMode", "IfAvailable"}}}};
  }
  void Give(Json status, const std::string& version = "v1") const {
    status["expirationTimestamp"] = "2020-01-01T00:00:00Z";
    Write("given", Json({{"kind", "ExecCredential"},
                         {"apiVersion", "client.authentication.k8s.io/" + version},
                         {"status", status}})
                       .dump());
  }

  void Certify(const std::string& user) const {
    REQUIRE(Run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                 "-nodes", "-subj", "/CN=" + user, "-CA", Path("ca.crt"), "-CAkey", Path("ca.key"),
                 "-keyout", Path("user.key"), "-out", Path("user.crt")})
                .exit_code == 0);
  }

  mutable ControlPlane cluster;
  shim::ApiServer admin = shim::FindApiServer({cluster.kubeconfig()});
  int port = std::stoi(admin.url.substr(admin.url.rfind(':') + 1));
};

void CheckFiles(const Access& access) {
  const Scratch elsewhere;
  elsewhere.Write("pki/token", access.admin.token + "\n");
  const std::string mine = elsewhere.Write("mine", R"(
kind: Config
current-context: mine
contexts: [{name: mine, context: {cluster: local, user: nobody}}]
users: [{name: nobody, user: {tokenFile: pki/token}}])");
  const Variables environment(
      Variables::Values{{"KUBECONFIG", mine + ":" + access.cluster.kubeconfig()}});
  CHECK(WhoIs({}) == "admin");
  CHECK(WhoIs({.context = "certificate"}) == "client");
  CHECK(WhoIs({access.cluster.kubeconfig(), "nobody"}) == "nobody");

  const std::string flat =
      Run({kKubectl, "config", "view", "--flatten", "--minify", "--context", "certificate"}).out;
  REQUIRE(flat.contains("client-key-data"));
  elsewhere.Write(".kube/config", flat);
  const Variables home({{"KUBECONFIG", ""}, {"HOME", elsewhere.Path()}});
  CHECK(WhoIs({}) == "client");
}

void CheckRotation(const Access& access) {
  access.Write("token", "stale");
  BlockingClient by_token(shim::FindApiServer({access.Config({}, {{"tokenFile", "token"}})}));
  CHECK_THAT(WhoIs(by_token), StartsWith("HTTP 401"));
  access.Write("token", access.admin.token);
  CHECK(WhoIs(by_token) == "admin");

  // The new key is there before its certificate.
  access.Certify("old");
  fs::copy_file(access.Path("client.key"), access.Path("user.key"),
                fs::copy_options::overwrite_existing);
  BlockingClient by_certificate(shim::FindApiServer(
      {access.Config({}, {{"client-certificate", "user.crt"}, {"client-key", "user.key"}})}));
  CHECK_THAT(WhoIs(by_certificate), ContainsSubstring("key"));
  access.Certify("new");
  CHECK(WhoIs(by_certificate) == "new");
}

void CheckServiceAccount(const Access& access) {
  const std::string accounts = "/api/v1/namespaces/ml/serviceaccounts";
  access.cluster.Post(accounts, {{"metadata", {{"name", "muster"}}}});
  const Scratch mount;
  mount.Write("ca.crt", access.Read("ca.crt"));
  mount.Write("token",
              access.cluster.Post(accounts + "/muster/token", Json::object())["status"]["token"]
                  .get<std::string>());
  const Variables pod({{"KUBECONFIG", mount.Path("none")},
                       {"KUBERNETES_SERVICE_HOST", "127.0.0.1"},
                       {"KUBERNETES_SERVICE_PORT", Concat(access.port)}});
  CHECK(WhoIs({.service_account = mount.Path()}) == "system:serviceaccount:ml:muster");
}

void CheckTrust(const Access& access) {
  const std::string by_name = Concat("https://localhost:", access.port);
  CHECK_THAT(access.WhoVia({{"server", by_name}}), ContainsSubstring("localhost"));
  CHECK(access.WhoVia({{"server", by_name}, {"tls-server-name", "127.0.0.1"}}) == "admin");
  CHECK_THAT(access.WhoVia({{"tls-server-name", "other.localhost"}}),
             ContainsSubstring("other.localhost"));
  CHECK(access.WhoVia({{"certificate-authority", nullptr}, {"insecure-skip-tls-verify", true}}) ==
        "admin");
  CHECK_THAT(access.WhoVia({{"certificate-authority", nullptr}}), ContainsSubstring("certificate"));
  const Variables bundle(Variables::Values{{"SSL_CERT_FILE", access.Path("ca.crt")}});
  CHECK(access.WhoVia({{"certificate-authority", nullptr}}) == "admin");

  // The server has a second certificate, which it shows only to a client that asks for this name.
  const std::string name = "apiserver-loopback-client";
  access.Write("second.crt", Run({"openssl", "s_client", "-showcerts", "-servername", name,
                                  "-connect", Concat("127.0.0.1:", access.port)})
                                 .out);
  CHECK(access.WhoVia({{"certificate-authority", "second.crt"}, {"tls-server-name", name}}) ==
        "admin");
}

void CheckProxies(const Access& access) {
  const std::string target = Concat("api.localhost:", access.port);
  Json changes = {{"server", "https://" + target}, {"tls-server-name", "127.0.0.1"}};
  const TcpServer proxy(TunnelTo(access.port));
  {
    const Variables environment({{"HTTPS_PROXY", proxy.address()}, {"NO_PROXY", "example"}});
    CHECK(access.WhoVia(changes) == "admin");
    CHECK_THAT(proxy.requests().at(0), StartsWith("CONNECT " + target));
  }
  changes["proxy-url"] = "http://me:p%40ss@" + proxy.address();
  CHECK(access.WhoVia(changes) == "admin");
  CHECK_THAT(proxy.requests().at(1), ContainsSubstring("Basic " + shim::EncodeBase64("me:p@ss")));

  const TcpServer socks([&](TcpServer::Peer& peer) {
    using namespace std::string_literals;
    if (peer.Read(static_cast<std::size_t>(peer.Read(2).at(1))).empty()) return;
    peer.Send("\5\0"s);
    if (!peer.Read(20).starts_with("\5\1\0\3\15api.localhost"s)) return;
    peer.Send("\5\0\0\1\0\0\0\0\0\0"s);
    peer.RelayTo(access.port);
  });
  changes["proxy-url"] = "socks5://" + socks.address();
  CHECK(access.WhoVia(changes) == "admin");

  // The API server is no proxy, but to say so it has to be trusted as one.
  CHECK_THAT(access.WhoVia({{"proxy-url", access.admin.url}}), StartsWith("CONNECT tunnel failed"));
}

void CheckPathPrefix(const Access& access) {
  const Process gateway({kKubectl, "--kubeconfig", access.cluster.kubeconfig(), "proxy", "--port=0",
                         "--api-prefix=/k8s/clusters/c-1/"});
  REQUIRE(Eventually([&] { return gateway.Out().ends_with('\n'); }));
  const std::string said = gateway.Out();
  const std::string root = Concat("http://127.0.0.1:", std::stoi(said.substr(said.rfind(':') + 1)));
  CHECK_THAT(access.WhoVia({{"server", root}}), StartsWith("HTTP 404"));
  const Ran ran = Run({ProgramPath(), "run", "--stdio", "--kubeconfig",
                       access.Config({{"server", root + "/k8s/clusters/c-1/"}}, Json::object())});
  CHECK_THAT(ran.err, ContainsSubstring("nodes at " + root + "/k8s/clusters/c-1\n"));
  CHECK(ran.exit_code == 0);
}

void CheckPluginIdentities(const Access& access) {
  access.Give({{"token", "stale"}});
  BlockingClient client(shim::FindApiServer({access.Config({}, access.Exec(""))}));
  CHECK_THAT(WhoIs(client), StartsWith("HTTP 401"));
  access.Give({{"token", access.admin.token}});
  CHECK(WhoIs(client) == "admin");
  // A connection that was opened with one certificate must not speak for the next.
  for (const std::string user : {"first", "second"}) {
    access.Certify(user);
    access.Give({{"clientCertificateData", access.Read("user.crt")},
                 {"clientKeyData", access.Read("user.key")}});
    CHECK(Eventually([&] { return WhoIs(client) == user; }, 30 * kSecond));
  }
}

void CheckPluginInput(const Access& access, const std::string& version) {
  const TcpServer proxy(TunnelTo(access.port));
  access.Give({{"token", access.admin.token}}, version);
  Json user =
      access.Exec(R"(printf %s "$KUBERNETES_EXEC_INFO" >info; echo "$* $REGION" >words)", version);
  user["exec"].update({{"command", "plugin"},
                       {"args", {"get-token", "--cluster=a b"}},
                       {"env", {{{"name", "REGION"}, {"value", "north"}}}},
                       {"provideClusterInfo", version == "v1"}});
  const std::string config = access.Config(
      {{"tls-server-name", "127.0.0.1"},
       {"proxy-url", proxy.url()},
       {"disable-compression", true},
       {"extensions",
        {{{"name", "client.authentication.k8s.io/exec"}, {"extension", {{"audience", "a"}}}}}}},
      user);
  const Variables path(
      Variables::Values{{"PATH", access.Path("") + ":" + shim::Environment("PATH")}});
  REQUIRE(Run({kKubectl, "--kubeconfig", config, "get", "--raw", "/version"}).exit_code == 0);
  const Json from_kubectl = Json::parse(access.Read("info"));
  fs::remove(access.Path("info"));
  fs::remove(access.Path("words"));
  CHECK(WhoIs({.file = config, .input_is_taken = true}) == "admin");
  CHECK(Json::parse(access.Read("info")) == from_kubectl);
  CHECK(access.Read("words") == "get-token --cluster=a b north\n");
}

// The plugin hangs while the file "hang" exists, and then fails once, as talkatively as it can.
Json UnreliablePlugin(const Access& access) {
  Json user = access.Exec(R"(cat >>eaten
    if [ -e hang ]; then
      touch hanging; while [ -e hang ]; do sleep 0.1; done
      cat given; cat given >&2; echo "no login for $CLIENT_SECRET $*" >&2; exit 1
    fi)");
  user["exec"].update({{"args", {"--password", "arg-secret"}},
                       {"env", {{{"name", "CLIENT_SECRET"}, {"value", "env-secret"}}}}});
  return user;
}

void CheckRunWithPlugin(const Access& access) {
  const auto gang = access.cluster.Create(GangOf("train", 2, 2));
  const TcpServer proxy(TunnelTo(access.port));
  access.Give({{"token", access.admin.token},
               {"clientCertificateData", access.Read("client.crt")},
               {"clientKeyData", access.Read("client.key")}});
  const std::string config = access.Config(
      {{"proxy-url", "http://me:proxy-secret@" + proxy.address()}}, UnreliablePlugin(access));
  Muster muster(config, {"--stdio", "--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0",
                         "--log-level", "debug", "--record", access.Path("recording")});
  BlockingClient extender({.url = muster.Address("/extender")});
  BlockingClient monitoring({.url = muster.Address("/metrics")});

  access.Write("hang", "");
  REQUIRE(Eventually([&] { return fs::exists(access.Path("hanging")); }));
  std::vector<std::string> answers;
  for (const TestPod& pod : gang) {
    const Json bind = {{"PodName", pod.name()},
                       {"PodNamespace", "ml"},
                       {"PodUID", pod.Ref()["uid"]},
                       {"Node", "n1"}};
    extender.http.Start(
        {"POST", "/extender/bind", "application/json", bind.dump()},
        [&](const shim::HttpResponse& response) { answers.push_back(response.body); });
  }
  const auto serving = [&] { return extender.Perform().status != 0; };
  REQUIRE(Eventually([&] { return serving() && muster.Stats()["reservations"] == 2; }));
  CHECK(monitoring.Perform({.path = "/healthz"}).ok());
  CHECK(access.cluster.Bound("train") == 0);
  fs::remove(access.Path("hang"));
  REQUIRE(Eventually([&] { return serving() && answers.size() == 2; }));
  CHECK_THAT(answers[0] + answers[1], !ContainsSubstring("plugin"));
  CHECK(access.cluster.Bound("train") == 2);
  CHECK(access.Read("eaten").empty());

  const std::string metrics = monitoring.Perform({.path = "/metrics"}).body;
  muster.CloseInput();
  CHECK(muster.Wait() == 0);
  CHECK_THAT(muster.Err(), ContainsSubstring("no login for [hidden] --password [hidden]"));
  const std::string key_line = access.Read("client.key").substr(70, 20);
  for (const std::string& shown : {muster.Err(), muster.Out(), metrics, access.Read("recording")}) {
    CHECK_FALSE(shown.empty());
    for (const std::string& secret : {access.admin.token, key_line, std::string("-secret")})
      CHECK_THAT(shown, !ContainsSubstring(secret));
  }
}

TEST_CASE_PERSISTENT_FIXTURE(Access, "Credentials work as kubectl's do, on the real server") {
  SECTION("Several files, contexts, relative paths and inline data") { CheckFiles(*this); }
  SECTION("Token and certificate files that are rotated") { CheckRotation(*this); }
  SECTION("A pod's service account") { CheckServiceAccount(*this); }
  SECTION("Authorities and tls-server-name") { CheckTrust(*this); }
  SECTION("Proxies") { CheckProxies(*this); }
  SECTION("A path prefix") { CheckPathPrefix(*this); }
  SECTION("A plugin's tokens and certificates") { CheckPluginIdentities(*this); }
  SECTION("A plugin is told what kubectl tells it") {
    CheckPluginInput(*this, "v1");
    CheckPluginInput(*this, "v1beta1");
  }
  SECTION("Held bind calls outlast a plugin's trouble, and no secret shows") {
    CheckRunWithPlugin(*this);
  }
}

}  // namespace
}  // namespace muster::test
