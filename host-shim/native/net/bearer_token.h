#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "failure.h"
#include "files/text_file.h"
#include "log.h"
#include "net/endpoint.h"

namespace muster::shim {

// An endpoint's current token. The constructor throws a Failure if there is no usable one.
class BearerToken {
 public:
  explicit BearerToken(const Endpoint& endpoint)
      : file_(endpoint.token_file),
        token_(Checked(file_.empty() ? endpoint.token : ReadText(file_))) {}

  const std::string& Get(Millis now) {
    if (file_.empty() || now < good_until_) return token_;
    good_until_ = now + kMinute;
    try {
      token_ = Checked(ReadText(file_));
    } catch (const Failure& failure) {
      Log(Level::kWarn, "keeping the previous token: ", failure.what());
    }
    return token_;
  }

  // The server has refused it, so the file may hold a newer one.
  void Expire() { good_until_ = 0; }

 private:
  static std::string Checked(std::string token) {
    token.erase(token.find_last_not_of(" \t\r\n") + 1);
    token.erase(0, token.find_first_not_of(" \t\r\n"));
    if (OneLine(token) != token)
      throw Failure("the token has a line break or control character in it");
    return token;
  }

  std::filesystem::path file_;
  std::string token_;
  Millis good_until_ = 0;
};

}  // namespace muster::shim
