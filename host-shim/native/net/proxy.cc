#include "net/proxy.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <ranges>

#include "files/text_file.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

// IPv4 addresses are mapped into IPv6.
using Address = std::array<std::uint8_t, 16>;

std::optional<Address> ParseAddress(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  Address address{};
  const std::string mapped = Concat(text.contains(':') ? "" : "::ffff:", text);
  if (!text.contains('.') && !text.contains(':')) return std::nullopt;
  return ::inet_pton(AF_INET6, mapped.c_str(), address.data()) == 1 ? std::optional(address)
                                                                    : std::nullopt;
}

// `network` is such as "10.0.0.0/8".
bool IsInNetwork(const Address& address, std::string_view network) {
  const std::size_t slash = network.find('/');
  const auto base = ParseAddress(network.substr(0, slash));
  std::size_t bits = 0;
  const auto parsed = std::from_chars(network.begin() + slash + 1, network.end(), bits);
  if (!base || parsed.ec != std::errc{} || parsed.ptr != network.end() || bits > 128) return false;
  if (!network.contains(':')) bits += 96;
  for (std::size_t bit = 0; bit < bits; ++bit) {
    if (bit == 128 || ((address[bit / 8] ^ (*base)[bit / 8]) & (0x80U >> (bit % 8))) != 0)
      return false;
  }
  return true;
}

// Whether one entry of NO_PROXY covers the server.
bool Covers(std::string_view entry, const Url& server) {
  const auto address = ParseAddress(server.host);
  if (entry == "*") return true;
  if (entry.contains('/')) return address && IsInNetwork(*address, entry);
  if (const std::size_t colon = entry.rfind(':');
      colon != std::string_view::npos && !ParseAddress(entry)) {
    if (entry.substr(colon + 1) != server.PortOrDefault()) return false;
    entry = entry.substr(0, colon);
  }
  if (address) return address == ParseAddress(entry);
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  if (entry.starts_with('.')) return server.host.ends_with(entry);
  return !entry.empty() && Concat(".", server.host).ends_with(Concat(".", entry));
}

std::string EitherCase(const std::string& name) {
  const std::string value = Environment(name.c_str());
  return value.empty() ? Environment(LowerCase(name).c_str()) : value;
}

bool IsExempt(const Url& server) {
  std::string entries = "127.0.0.0/8,::1," + LowerCase(EitherCase("NO_PROXY"));
  std::erase_if(entries, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
  return server.host == "localhost" ||
         std::ranges::any_of(std::views::split(entries, ','), [&](const auto& entry) {
           return Covers({entry.begin(), entry.end()}, server);
         });
}

std::string Spell(const std::string& proxy, std::string_view origin) {
  auto url = ParseUrl(proxy, "http");
  if (url && url->scheme == "socks5") url->scheme = "socks5h";  // Go lets the proxy resolve names.
  if (!url || (url->scheme != "http" && url->scheme != "https" && url->scheme != "socks5h"))
    throw Failure(origin, " is not an http, https or socks5 URL");
  return Concat(url->scheme, "://", url->login, url->host, ":", url->PortOrDefault());
}

}  // namespace

std::string ChooseProxy(const Url& server, const std::string& configured) {
  if (!configured.empty()) return Spell(configured, "proxy-url");
  const std::string variable = server.scheme == "https" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const std::string proxy = EitherCase(variable);
  return proxy.empty() || IsExempt(server) ? "" : Spell(proxy, variable);
}

}  // namespace muster::shim
