#include "net/url.h"

#include <curl/curl.h>

#include <algorithm>
#include <cctype>
#include <memory>

#include "base/text.h"

namespace muster::shim {

std::string Url::PortOrDefault() const {
  if (!port.empty()) return port;
  if (scheme == "https") return "443";
  return scheme == "http" ? "80" : "1080";
}

std::optional<Url> ParseUrl(const std::string& text, std::string_view default_scheme) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  const std::string whole = text.contains("://") ? text : Concat(default_scheme, "://", text);
  if (curl_url_set(parsed.get(), CURLUPART_URL, whole.c_str(), CURLU_NON_SUPPORT_SCHEME) !=
      CURLUE_OK) {
    return std::nullopt;
  }
  const auto part = [&](CURLUPart which) {
    char* value = nullptr;
    curl_url_get(parsed.get(), which, &value, 0);
    const std::unique_ptr<char, decltype(&curl_free)> owned(value, curl_free);
    return std::string(value != nullptr ? value : "");
  };
  Url url{.scheme = part(CURLUPART_SCHEME),
          .login = Concat(part(CURLUPART_USER), ":", part(CURLUPART_PASSWORD), "@"),
          .host = LowerCase(part(CURLUPART_HOST)),
          .port = part(CURLUPART_PORT),
          .path = part(CURLUPART_PATH)};
  if (url.login == ":@") url.login.clear();
  url.path.erase(url.path.find_last_not_of('/') + 1);
  return url;
}

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

}  // namespace muster::shim
