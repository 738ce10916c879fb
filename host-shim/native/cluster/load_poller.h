#pragma once

#include <string>

#include "net/http_client.h"
#include "runtime/host.h"

namespace muster::shim {

// Fetches node metrics at an interval and gives them to the module. After a failure the module
// keeps the samples that it has, until they pass their age limit.
class LoadPoller {
 public:
  LoadPoller(EventLoop& loop, Host& host, HttpClient& client, std::string path, Millis interval);

  void Poll();

 private:
  void OnResponse(const HttpResponse& response);
  // Complains unless some node has a fresh sample.
  void CheckNodes();
  void Complain(std::string_view problem);

  Host& host_;
  HttpClient& client_;
  std::string path_;
  Millis interval_;
  Timer timer_;
  bool failing_ = false;
};

}  // namespace muster::shim
