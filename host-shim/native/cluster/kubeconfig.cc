#include "cluster/kubeconfig.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <vector>

#include "failure.h"
#include "files/text_file.h"
#include "json/reader.h"

namespace muster::shim {
namespace {

namespace fs = std::filesystem;

// The fields of a cluster, a user or a context, and the file that defines it.
struct Entry {
  fs::path file;
  std::map<std::string, std::string, std::less<>> fields;

  [[nodiscard]] std::string Get(std::string_view name) const {
    const auto found = fields.find(name);
    return found != fields.end() ? found->second : "";
  }
  // A relative path starts at the kubeconfig's folder.
  [[nodiscard]] fs::path Path(std::string_view name) const {
    return Get(name).empty() ? fs::path() : file.parent_path() / Get(name);
  }
};

using Entries = std::map<std::string, Entry>;

// Where several files define one thing, the first wins.
struct Kubeconfig {
  std::string current_context;
  Entries clusters, users, contexts;
};

void ReadEntries(json::Reader& in, std::string_view section, const fs::path& file,
                 Entries& entries) {
  in.Array([&] {
    std::string name;
    Entry entry{file};
    const auto read_field = [&](std::string_view key) {
      entry.fields[std::string(key)] = in.Peek() == '"' ? in.String() : in.Skip();
    };
    in.Object([&](std::string_view key) {
      if (key == "name") name = in.StringOrNumber();
      else if (key == section) in.Object(read_field);
    });
    entries.emplace(std::move(name), std::move(entry));
  });
}

void Merge(const fs::path& file, Kubeconfig& config) {
  const std::string text = ReadWholeAsJson(file);
  json::Reader in(text);
  if (in.Peek() == 0) return;
  if (in.Peek() != '{') throw Failure(file.string(), " is not a kubeconfig");
  in.Object([&](std::string_view key) {
    if (key == "current-context" && config.current_context.empty())
      config.current_context = in.StringOrNumber();
    else if (key == "clusters") ReadEntries(in, "cluster", file, config.clusters);
    else if (key == "users") ReadEntries(in, "user", file, config.users);
    else if (key == "contexts") ReadEntries(in, "context", file, config.contexts);
  });
  if (!in.failed()) return;
  throw Failure(file.string(), ", line ", 1 + std::count(text.c_str(), in.position(), '\n'), ": ",
                in.error().Message());
}

std::string DecodeBase64(std::string_view text, const std::string& what) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  int held = 0;
  for (const char c : text) {
    if (c == '=' || json::IsSpace(c)) continue;
    const std::size_t digit = kDigits.find(c);
    if (digit == std::string_view::npos) throw Failure(what, " is not base64");
    bits = bits << 6 | digit;
    held += 6;
    if (held >= 8) bytes += static_cast<char>(bits >> (held -= 8));
  }
  return bytes;
}

// From `name-data`, or else from the file that `name` gives.
std::string Pem(const Entry& entry, const std::string& name) {
  const std::string data = entry.Get(name + "-data");
  if (data.empty() && entry.Get(name).empty()) return {};
  const std::string what = Concat(entry.file.string(), ": ", name, data.empty() ? "" : "-data");
  std::string pem = data.empty() ? ReadText(entry.Path(name)) : DecodeBase64(data, what);
  if (!pem.contains("-----BEGIN ")) throw Failure(what, " is not in PEM format");
  return pem;
}

const Entry& Lookup(const Entries& entries, std::string_view kind, const std::string& name) {
  const auto found = entries.find(name);
  if (found == entries.end()) throw Failure("the kubeconfig has no ", kind, " named ", Quote(name));
  return found->second;
}

// Ignoring one of these would connect as someone else than the user expects.
void RefuseUnsupported(const Entry& entry) {
  for (const char* field : {"exec", "auth-provider", "username", "as", "tls-server-name"}) {
    if (!entry.Get(field).empty()) {
      throw Failure(entry.file.string(), ": ", field,
                    " is not supported; use a token, a token file or a client certificate, and the "
                    "server's own name");
    }
  }
}

Endpoint Resolve(const Kubeconfig& config, const std::string& chosen_context) {
  const std::string& context_name =
      chosen_context.empty() ? config.current_context : chosen_context;
  if (context_name.empty())
    throw Failure("the kubeconfig has no current-context; set one, or pass --context");
  const Entry& context = Lookup(config.contexts, "context", context_name);
  const Entry& cluster = Lookup(config.clusters, "cluster", context.Get("cluster"));
  const Entry user =
      context.Get("user").empty() ? Entry{} : Lookup(config.users, "user", context.Get("user"));
  RefuseUnsupported(cluster);
  RefuseUnsupported(user);

  Endpoint endpoint{
      .url = cluster.Get("server"),
      .proxy_url = cluster.Get("proxy-url"),
      .certificate_authority = Pem(cluster, "certificate-authority"),
      .skip_verification = cluster.Get("insecure-skip-tls-verify") == "true",
      .client_certificate = Pem(user, "client-certificate"),
      .client_key = Pem(user, "client-key"),
      .token = user.Get("token"),
      .token_file = user.Path("tokenFile"),
  };
  endpoint.url.erase(endpoint.url.find_last_not_of('/') + 1);
  if (endpoint.url.empty())
    throw Failure(cluster.file.string(), ": the cluster ", Quote(context.Get("cluster")),
                  " has no server");
  if (!endpoint.url.contains("://")) endpoint.url.insert(0, "https://");
  if (endpoint.client_certificate.empty() != endpoint.client_key.empty()) {
    throw Failure(user.file.string(), ": client-certificate and client-key must be given together");
  }
  // Like kubectl, send no credentials in the clear.
  if (!endpoint.url.starts_with("https://"))
    return {.url = endpoint.url, .proxy_url = endpoint.proxy_url};
  return endpoint;
}

std::vector<fs::path> KubeconfigFiles() {
  std::string list = Environment("KUBECONFIG");
  if (list.empty()) list = Environment("HOME") + "/.kube/config";
  std::vector<fs::path> files;
  for (const auto name : std::views::split(list, ':')) {
    fs::path file(name.begin(), name.end());
    if (std::error_code ignored; fs::exists(file, ignored)) files.push_back(std::move(file));
  }
  return files;
}

Endpoint InCluster(const fs::path& account) {
  const std::string host = Environment("KUBERNETES_SERVICE_HOST");
  const std::string port = Environment("KUBERNETES_SERVICE_PORT");
  if (host.empty() || port.empty()) {
    throw Failure(
        "found no kubeconfig in $KUBECONFIG or ~/.kube/config, and this is not a pod; pass "
        "--kubeconfig");
  }
  return {.url = Concat("https://", host.contains(':') ? Concat("[", host, "]") : host, ":", port),
          .certificate_authority = ReadText(account / "ca.crt"),
          .token_file = account / "token"};
}

}  // namespace

Endpoint FindApiServer(const KubeconfigChoice& choice) {
  const auto files = choice.file.empty() ? KubeconfigFiles() : std::vector<fs::path>{choice.file};
  if (files.empty()) return InCluster(choice.service_account);
  Kubeconfig config;
  for (const fs::path& file : files) Merge(file, config);
  return Resolve(config, choice.context);
}

}  // namespace muster::shim
