#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace muster::shim {

// The parts of a URL, still percent-encoded. A query or a fragment is dropped.
struct Url {
  std::string scheme;
  std::string login;  // "user:password@", or empty.
  std::string host;   // In lower case. An IPv6 address has its brackets.
  std::string port;   // Empty if it was not given.
  std::string path;   // Without a slash at the end.

  [[nodiscard]] std::string Authority() const { return port.empty() ? host : host + ":" + port; }
  [[nodiscard]] std::string PortOrDefault() const;
};

std::optional<Url> ParseUrl(const std::string& text, std::string_view default_scheme);

// A name or an address, as a URL spells it.
inline std::string UrlHost(const std::string& host) {
  return host.contains(':') ? "[" + host + "]" : host;
}

std::string LowerCase(std::string_view text);

}  // namespace muster::shim
