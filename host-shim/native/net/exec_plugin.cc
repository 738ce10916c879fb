#include "net/exec_plugin.h"

#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "base/timestamp.h"
#include "json/reader.h"
#include "json/writer.h"
#include "net/subprocess.h"
#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

std::string ExecInfo(const ExecPlugin& plugin) {
  return json::ObjectText([&](json::Writer& out) {
    out.Field("kind", "ExecCredential");
    out.Field("apiVersion", plugin.api_version);
    out.Key("spec").Object([&] {
      if (!plugin.cluster_info.empty()) out.Key("cluster").Raw(plugin.cluster_info);
      out.Field("interactive", plugin.interactive);
    });
  });
}

bool IsFlagForSecret(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return name.starts_with('-') &&
         std::ranges::any_of(Names("secret", "password", "token", "key"),
                             [&](std::string_view hint) { return name.contains(hint); });
}

// The end of its errors, without the secrets that it was given or that it printed.
std::string LastWords(const ExecPlugin& plugin, const Subprocess::Outcome& outcome) {
  constexpr std::size_t kLongest = 600;
  constexpr std::size_t kShortestCredential = 16;
  std::string words = outcome.errors;
  for (const auto& [name, value] : plugin.environment) Hide(value, words);
  std::string_view previous;
  for (const std::string_view word : plugin.command) {
    if (IsFlagForSecret(word) && word.contains('=')) Hide(word.substr(word.find('=') + 1), words);
    else if (IsFlagForSecret(previous) && !previous.contains('=')) Hide(word, words);
    previous = word;
  }
  for (const auto piece : std::views::split(outcome.output, '"')) {
    if (piece.size() >= kShortestCredential) Hide({piece.begin(), piece.end()}, words);
  }
  words.erase(words.find_last_not_of(" \t\r\n") + 1);
  words.erase(0, words.find_first_not_of(" \t\r\n"));
  return words.size() <= kLongest ? words : "..." + words.substr(words.size() - kLongest);
}

// Gives the problem with `text`, if it has one.
std::string ReadCredential(std::string_view text, std::string_view api_version,
                           Identity& identity) {
  std::string_view kind = "ExecCredential";
  std::string_view version;
  std::string_view expiry;
  json::Reader in(text);
  const auto read_status = [&](std::string_view key) {
    if (key == "token") identity.token = in.String();
    else if (key == "clientCertificateData") identity.certificate = in.String();
    else if (key == "clientKeyData") identity.key = in.String();
    else if (key == "expirationTimestamp") expiry = in.String();
  };
  in.Object([&](std::string_view key) {
    if (key == "kind") kind = in.String();
    else if (key == "apiVersion") version = in.String();
    else if (key == "status") in.Object(read_status);
  });
  in.ExpectEnd();

  if (text.empty()) return "printed nothing";
  if (in.failed() || kind != "ExecCredential") return "did not print an ExecCredential in JSON";
  if (version != api_version)
    return Concat("did not answer in ", api_version, ", which the kubeconfig asks for");
  if (identity.certificate.empty() != identity.key.empty())
    return "gave a client certificate or a key, but not both";
  if (identity.token.empty() && identity.key.empty())
    return "gave neither a token nor a client certificate";
  if (OneLine(identity.token) != identity.token) return "gave a token with a control character";
  if (!identity.key.empty() && !(IsPem(identity.certificate) && IsPem(identity.key)))
    return "gave a client certificate or a key that is not in PEM format";
  const auto expires = expiry.empty() ? kNever : ParseTimestamp(expiry);
  if (!expires) return "gave an expirationTimestamp that is not an RFC 3339 time";
  identity.expires = *expires;
  return {};
}

}  // namespace

Identity AskPlugin(const ExecPlugin& plugin, const std::stop_token& stop) {
  Subprocess process{.command = plugin.command,
                     .environment = plugin.environment,
                     .shares_input = plugin.interactive,
                     .shares_errors = plugin.interactive || ::isatty(STDERR_FILENO) != 0,
                     .timeout = plugin.interactive ? kNever : plugin.timeout};
  process.environment["KUBERNETES_EXEC_INFO"] = ExecInfo(plugin);
  const Subprocess::Outcome outcome = process.Run(stop);

  const std::string name = "the exec plugin " + plugin.command.front();
  if (outcome.missing)
    throw Failure(name, " was not found", plugin.install_hint.empty() ? "" : ". ",
                  plugin.install_hint);
  Identity identity;
  const std::string problem = outcome.problem.empty()
                                  ? ReadCredential(outcome.output, plugin.api_version, identity)
                                  : outcome.problem;
  if (problem.empty()) return identity;
  const std::string words = LastWords(plugin, outcome);
  throw Failure(name, " ", problem, words.empty() ? "" : ". It said: ", words);
}

}  // namespace muster::shim
