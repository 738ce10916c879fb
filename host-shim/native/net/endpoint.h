#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace muster::shim {

// A program that prints credentials: the `exec` of a kubeconfig's user.
struct ExecPlugin {
  std::string api_version;
  std::vector<std::string> command;  // Looked up in PATH, unless it has a slash.
  std::map<std::string, std::string> environment;
  std::string cluster_info;  // JSON, if the plugin asks for it.
  std::string install_hint;
  // It gets the terminal, and as long as the person there needs.
  bool interactive = false;
  Millis timeout = kMinute;
};

// A server, and how to prove both identities. Certificates and keys are PEM text.
struct Endpoint {
  std::string url;                    // Paths are appended to it as they are.
  std::string proxy_url;              // Empty for the environment's.
  std::string certificate_authority;  // Empty for the system's.
  std::string tls_server_name;        // Empty for the URL's host.
  bool skip_verification = false;
  bool compression = true;

  std::string client_certificate;
  std::string client_key;
  std::string token;
  // Each replaces its text above, and is read again from time to time, because they are rotated.
  std::filesystem::path client_certificate_file;
  std::filesystem::path client_key_file;
  std::filesystem::path token_file;
  // Replaces all six.
  std::optional<ExecPlugin> plugin;
};

// What a request shows to say who sends it.
struct Identity {
  std::string token;
  std::string certificate;
  std::string key;
  Millis expires = kNever;
};

inline bool IsPem(std::string_view text) { return text.contains("-----BEGIN "); }

}  // namespace muster::shim
