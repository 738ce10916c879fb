#pragma once

#include <filesystem>
#include <string>

namespace muster::shim {

// A server, and how to prove both identities. Certificates and keys are PEM text.
struct Endpoint {
  std::string url;  // Paths are appended to it as they are.
  std::string proxy_url;
  std::string certificate_authority;  // Empty for the system's.
  bool skip_verification = false;
  std::string client_certificate;
  std::string client_key;
  std::string token;
  std::filesystem::path token_file;  // Read again from time to time, because tokens are rotated.
};

}  // namespace muster::shim
