#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "files/descriptor.h"

namespace muster::test {

// A server on loopback that says exactly what a test wants, with a thread for each connection.
class TcpServer {
 public:
  class Peer {
   public:
    Peer(TcpServer& server, int socket) : server_(server), socket_(socket) {}

    // Each is empty once the connection has ended.
    [[nodiscard]] std::string Read(std::size_t size) const;
    // One HTTP request, which the server remembers.
    std::string ReadRequest();

    void Send(std::string_view bytes) const;
    // Each of `headers` ends in "\r\n".
    void Reply(int status, std::string_view body = "", std::string_view headers = "") const;
    // Passes bytes both ways until either side ends.
    void RelayTo(int loopback_port) const;

   private:
    TcpServer& server_;
    int socket_;
  };
  using Handler = std::function<void(Peer&)>;

  // A connection is closed when its handler returns.
  explicit TcpServer(Handler handler);
  ~TcpServer();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  [[nodiscard]] std::string url() const { return "http://" + address(); }
  [[nodiscard]] std::vector<std::string> requests() const;

 private:
  void Accept();

  Handler handler_;
  shim::Descriptor listener_;
  int port_ = 0;
  mutable std::mutex mutex_;
  std::vector<std::string> requests_;
  std::list<shim::Descriptor> sockets_;
  std::list<std::jthread> connections_;
  std::jthread acceptor_;
};

// An HTTP proxy that leads every tunnel to that port, whatever it is asked for.
TcpServer::Handler TunnelTo(int loopback_port);

}  // namespace muster::test
