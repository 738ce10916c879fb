#include "net/credentials.h"

#include <algorithm>
#include <utility>

#include "files/text_file.h"
#include "net/exec_plugin.h"
#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

// A plugin whose credentials are refused, or expired on arrival, is not run in a tight loop.
constexpr Millis kShortestUse = kSecond;

std::string ReadToken(const Endpoint& endpoint) {
  std::string token = endpoint.token_file.empty() ? endpoint.token : ReadText(endpoint.token_file);
  token.erase(token.find_last_not_of(" \t\r\n") + 1);
  token.erase(0, token.find_first_not_of(" \t\r\n"));
  // Without a token we would be anonymous, and get a 403 that does not bring us back here.
  if (token.empty() && !endpoint.token_file.empty())
    throw Failure(endpoint.token_file.string(), " is empty");
  if (OneLine(token) != token)
    throw Failure("the token has a line break or control character in it");
  return token;
}

std::string ReadPem(const std::filesystem::path& file, const std::string& otherwise) {
  if (file.empty()) return otherwise;
  std::string pem = ReadText(file);
  if (!IsPem(pem)) throw Failure(file.string(), " is not in PEM format");
  return pem;
}

Identity ReadIdentity(const Endpoint& endpoint, Millis now) {
  return {.token = ReadToken(endpoint),
          .certificate = ReadPem(endpoint.client_certificate_file, endpoint.client_certificate),
          .key = ReadPem(endpoint.client_key_file, endpoint.client_key),
          .expires = now + kMinute};
}

}  // namespace

Credentials::Credentials(EventLoop& loop, const Endpoint& endpoint, Action on_renewed)
    : loop_(loop), endpoint_(endpoint), on_renewed_(std::move(on_renewed)) {
  Adopt(endpoint.plugin ? AskPlugin(*endpoint.plugin) : ReadIdentity(endpoint, loop.Now()));
}

Credentials::Ticket Credentials::Current() {
  if (loop_.Now() < good_until_) return current_;
  if (const auto& plugin = endpoint_.plugin) {
    if (current_)
      next_run_.At(adopted_at_ + kShortestUse, [this, &plugin = *plugin] { RunPlugin(plugin); });
    current_.reset();
    return nullptr;
  }
  try {
    Adopt(ReadIdentity(endpoint_, loop_.Now()));
  } catch (const Failure& failure) {
    Log(failures_++ == 0 ? Level::kWarn : Level::kDebug,
        "keeping the previous credentials: ", failure.what());
    good_until_ = loop_.Now() + kShortestUse;
  }
  return current_;
}

void Credentials::Distrust(const Ticket& used) {
  if (used == current_) good_until_ = 0;
}

void Credentials::Adopt(Identity identity) {
  adopted_at_ = loop_.Now();
  good_until_ = std::max(identity.expires, adopted_at_ + kShortestUse);
  current_ = std::make_shared<const Identity>(std::move(identity));
  problem_ = "the exec plugin is still running";
  if (std::exchange(failures_, 0) > 0) Log(Level::kInfo, "the credentials are renewed");
}

void Credentials::RunPlugin(const ExecPlugin& plugin) {
  Log(Level::kDebug, "running the exec plugin ", plugin.command.front());
  thread_ =
      std::jthread([this, &plugin, alive = std::weak_ptr(alive_)](const std::stop_token& stop) {
        Action report;
        try {
          report = [this, identity = AskPlugin(plugin, stop)] {
            Adopt(identity);
            on_renewed_();
          };
        } catch (const Failure& failure) {
          report = [this, &plugin, problem = std::string(failure.what())] {
            OnPluginFailed(plugin, problem);
          };
        }
        loop_.Post([alive, report] {
          if (!alive.expired()) report();
        });
      });
}

void Credentials::OnPluginFailed(const ExecPlugin& plugin, const std::string& problem) {
  constexpr Backoff kBackoff{.first = kSecond, .factor = 2, .longest = 30 * kSecond};
  const Millis pause = kBackoff.After(failures_++);
  Log(Level::kWarn, "cannot renew the credentials, and will try again in ", FormatDuration(pause),
      ": ", problem);
  // The plugin's own words stay in the log. This goes on to the module, and so to pods.
  problem_ = "the exec plugin has failed";
  next_run_.After(pause, [this, &plugin] { RunPlugin(plugin); });
}

}  // namespace muster::shim
