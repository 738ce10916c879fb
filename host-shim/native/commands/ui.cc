#include "commands/ui.h"

#include <iostream>

#include "runtime/sandbox.h"
#include "serve/site.h"
#include "support/failure.h"

namespace muster::shim {

void ServeUi(const std::string& address, const std::string& file) {
  Site site(SharedFile("web"));
  if (site.empty())
    throw Failure("the visualizer is not in ", SharedFile("web").string(), "; `make` builds it");
  if (!file.empty()) site.ShowFile(file);

  EventLoop loop;
  const HttpServer server(loop, {address, /*loopback_only=*/true, /*largest_body=*/0},
                          [&](const auto& call) { site.Serve(call); });
  loop.OnTermination([&] { loop.Stop(); });
  std::cout << "The visualizer is at http://" << server.address() << "/ until Ctrl-C.\n"
            << std::flush;
  loop.Run();
}

}  // namespace muster::shim
