#include "cluster/kubeconfig.h"

#include <unistd.h>

#include <ranges>
#include <vector>

#include "cluster/base64.h"
#include "cluster/kubeconfig_files.h"
#include "files/text_file.h"
#include "json/writer.h"
#include "net/exec_plugin.h"
#include "net/url.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

namespace fs = std::filesystem;
using Entry = Kubeconfig::Entry;

[[noreturn]] void Reject(const Entry& entry, const auto&... cause) {
  throw Failure(entry.file.string(), ": ", cause...);
}

// A relative path starts at the kubeconfig's folder.
fs::path PathIn(const Entry& entry, std::string_view field) {
  constexpr std::size_t kLongestLikelyPath = 100;
  const std::string name = entry.Get(field);
  if (name.empty()) return {};
  fs::path path = fs::absolute(entry.file).parent_path() / name;
  // A key or a token that was pasted into the wrong field must not be quoted as a file's name.
  if (std::error_code ignored; name.size() > kLongestLikelyPath && !fs::exists(path, ignored))
    Reject(entry, field, " does not name a file");
  return path;
}

// Sets `pem` from `field-data` if that is there, and otherwise `file` from `field`.
void FindPem(const Entry& entry, const std::string& field, std::string& pem, fs::path& file) {
  if (!entry.Has(field + "-data")) {
    file = PathIn(entry, field);
    return;
  }
  const auto decoded = DecodeBase64(entry.Get(field + "-data"));
  if (!decoded) Reject(entry, field, "-data is not base64");
  if (!IsPem(*decoded)) Reject(entry, field, "-data is not in PEM format");
  pem = *decoded;
}

void SetTrust(const Entry& cluster, Endpoint& server) {
  fs::path file;
  FindPem(cluster, "certificate-authority", server.certificate_authority, file);
  if (!file.empty()) {
    server.certificate_authority = ReadText(file);
    if (!IsPem(server.certificate_authority)) throw Failure(file.string(), " is not in PEM format");
  }
  server.tls_server_name = cluster.Get("tls-server-name");
  if (server.tls_server_name.find_first_of("/@?# ") != std::string::npos)
    Reject(cluster, "tls-server-name is not a host name");
  server.skip_verification = cluster.IsTrue("insecure-skip-tls-verify");
  if (server.skip_verification && !server.certificate_authority.empty())
    Reject(cluster, "insecure-skip-tls-verify cannot be combined with a certificate authority");
}

std::string ClusterInfo(const Entry& cluster, const Endpoint& server) {
  return json::ObjectText([&](json::Writer& out) {
    out.Field("server", cluster.Get("server"));
    out.FieldIfSet("tls-server-name", server.tls_server_name);
    if (server.skip_verification) out.Field("insecure-skip-tls-verify", true);
    out.FieldIfSet("certificate-authority-data", EncodeBase64(server.certificate_authority));
    out.FieldIfSet("proxy-url", server.proxy_url);
    if (!server.compression) out.Field("disable-compression", true);
    out.Key("config").Raw(cluster.exec_extension.empty() ? "null" : cluster.exec_extension);
  });
}

bool IsInteractive(const Entry& user, const KubeconfigChoice& choice) {
  std::string mode = user.Get("exec.interactiveMode");
  if (mode.empty() && user.Get("exec.apiVersion") == kExecV1Beta1) mode = "IfAvailable";
  if (mode != "Never" && mode != "IfAvailable" && mode != "Always")
    Reject(user, "exec.interactiveMode must be Never, IfAvailable or Always");
  const bool available = !choice.input_is_taken && ::isatty(STDIN_FILENO) != 0;
  if (mode == "Always" && !available) {
    Reject(user, "exec.interactiveMode is Always, but standard input is ",
           choice.input_is_taken ? "taken by --stdio" : "not a terminal");
  }
  return available && mode != "Never";
}

ExecPlugin PluginOf(const Entry& user, const KubeconfigChoice& choice) {
  const std::string version = user.Get("exec.apiVersion");
  if (version != kExecV1 && version != kExecV1Beta1)
    Reject(user, "exec.apiVersion must be ", kExecV1, " or ", kExecV1Beta1);
  std::string program = user.Get("exec.command");
  if (program.empty()) Reject(user, "exec.command is missing");
  if (program.contains('/'))
    program = (fs::absolute(user.file).parent_path() / program).lexically_normal();
  ExecPlugin plugin{.api_version = version,
                    .command = user.exec_arguments,
                    .environment = user.exec_environment,
                    .install_hint = user.Get("exec.installHint"),
                    .interactive = IsInteractive(user, choice),
                    .timeout = choice.exec_timeout};
  plugin.command.insert(plugin.command.begin(), program);
  return plugin;
}

// Returns whether the user has a token or a certificate.
bool SetIdentity(const Entry& user, Endpoint& server) {
  // Ignoring one of these would connect as someone else than the user expects.
  for (const char* field : {"auth-provider", "username", "as"}) {
    if (user.Has(field))
      Reject(user, field, " is not supported; use a token, a client certificate or exec");
  }
  FindPem(user, "client-certificate", server.client_certificate, server.client_certificate_file);
  FindPem(user, "client-key", server.client_key, server.client_key_file);
  server.token = user.Get("token");
  server.token_file = PathIn(user, "tokenFile");
  const bool has_certificate =
      user.Has("client-certificate") || user.Has("client-certificate-data");
  if (has_certificate != (user.Has("client-key") || user.Has("client-key-data")))
    Reject(user, "client-certificate and client-key must be given together");
  return has_certificate || user.Has("token") || user.Has("tokenFile");
}

const Entry& Lookup(const Kubeconfig::Entries& entries, std::string_view kind,
                    const std::string& name) {
  const auto found = entries.find(name);
  if (found == entries.end()) throw Failure("the kubeconfig has no ", kind, " named ", Quote(name));
  return found->second;
}

ApiServer Resolve(const Kubeconfig& config, const Entry& context, const KubeconfigChoice& choice) {
  const Entry& cluster = Lookup(config.clusters, "cluster", context.Get("cluster"));
  const Entry user =
      context.Has("user") ? Lookup(config.users, "user", context.Get("user")) : Entry{};
  const std::string named = "the cluster " + Quote(context.Get("cluster"));
  if (!cluster.Has("server")) Reject(cluster, named, " has no server");
  const auto url = ParseUrl(cluster.Get("server"), "https");
  if (!url) Reject(cluster, "the server of ", named, " is not a URL");

  ApiServer server{{.url = Concat(url->scheme, "://", url->login, url->Authority(), url->path),
                    .proxy_url = cluster.Get("proxy-url"),
                    .compression = !cluster.IsTrue("disable-compression")},
                   context.Has("namespace") ? context.Get("namespace") : "default"};
  // Like kubectl, send no credentials in the clear, and prefer any others to a plugin's.
  if (url->scheme != "https") return server;
  SetTrust(cluster, server);
  if (SetIdentity(user, server) || !user.Has("exec")) return server;
  ExecPlugin& plugin = server.plugin.emplace(PluginOf(user, choice));
  if (user.IsTrue("exec.provideClusterInfo")) plugin.cluster_info = ClusterInfo(cluster, server);
  return server;
}

std::vector<fs::path> KubeconfigFiles() {
  std::string list = Environment("KUBECONFIG");
  if (list.empty()) list = Environment("HOME") + "/.kube/config";
  std::vector<fs::path> files;
  for (const auto name : std::views::split(list, ':')) {
    fs::path file(name.begin(), name.end());
    // One that we may not look at is not missing, and reading it will say so.
    std::error_code error;
    if (fs::exists(file, error) || error) files.push_back(std::move(file));
  }
  return files;
}

std::optional<ApiServer> InCluster(const fs::path& account) {
  const std::string host = Environment("KUBERNETES_SERVICE_HOST");
  const std::string port = Environment("KUBERNETES_SERVICE_PORT");
  if (host.empty() || port.empty()) return std::nullopt;
  std::string ns = Environment("POD_NAMESPACE");
  if (ns.empty() && fs::exists(account / "namespace")) ns = ReadText(account / "namespace");
  std::erase_if(ns, json::IsSpace);
  return ApiServer{{.url = Concat("https://", UrlHost(host), ":", port),
                    .certificate_authority = ReadText(account / "ca.crt"),
                    .token_file = account / "token"},
                   ns.empty() ? "default" : ns};
}

}  // namespace

ApiServer FindApiServer(const KubeconfigChoice& choice) {
  const auto files = choice.file.empty() ? KubeconfigFiles() : std::vector<fs::path>{choice.file};
  Kubeconfig config;
  for (const fs::path& file : files) config.Merge(file);
  const std::string& context = choice.context.empty() ? config.current_context : choice.context;
  if (context.empty() && choice.file.empty()) {
    if (auto server = InCluster(choice.service_account)) return std::move(*server);
  }
  if (files.empty()) {
    throw Failure("found no kubeconfig in $KUBECONFIG or ~/.kube/config",
                  context.empty() ? ", and this is not a pod" : "", "; pass --kubeconfig");
  }
  if (context.empty())
    throw Failure("the kubeconfig has no current-context; set one, or pass --context");
  return Resolve(config, Lookup(config.contexts, "context", context), choice);
}

}  // namespace muster::shim
