#pragma once

#include <utility>

#include "net/http_client.h"

namespace muster::test {

// The shim's client, one request at a time.
struct BlockingClient {
  explicit BlockingClient(const shim::Endpoint& endpoint) : http(loop, endpoint) {}

  shim::HttpResponse Perform(shim::HttpRequest request = {.path = "/"}) {
    shim::HttpResponse result;
    http.Start(std::move(request), [&](shim::HttpResponse response) {
      result = std::move(response);
      loop.Stop();
    });
    loop.Run();
    return result;
  }

  shim::EventLoop loop;
  shim::HttpClient http;
};

}  // namespace muster::test
