#include "support/tcp_server.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <csignal>

#include "stream/files.h"
#include "support/failure.h"

namespace muster::test {
namespace {

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET,
          .sin_port = htons(static_cast<std::uint16_t>(port)),
          .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

shim::Descriptor NewSocket() {
  return shim::Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

bool PassOn(int from, int to) {
  std::array<char, 16384> bytes{};
  const ssize_t size = ::read(from, bytes.data(), bytes.size());
  return size > 0 && WriteAll(to, {bytes.data(), static_cast<std::size_t>(size)});
}

}  // namespace

std::string TcpServer::Peer::Read(std::size_t size) const {
  std::string bytes(size, '\0');
  return ::recv(socket_, bytes.data(), size, MSG_WAITALL) == std::ssize(bytes) ? bytes : "";
}

std::string TcpServer::Peer::ReadRequest() {
  constexpr std::string_view kLength = "Content-Length: ";
  std::string request;
  while (!request.ends_with("\r\n\r\n")) {
    const std::string next = Read(1);
    if (next.empty()) return {};
    request += next;
  }
  if (const auto at = request.find(kLength); at != std::string::npos)
    request += Read(std::stoul(request.substr(at + kLength.size())));
  const std::scoped_lock lock(server_.mutex_);
  return server_.requests_.emplace_back(request);
}

void TcpServer::Peer::Send(std::string_view bytes) const { WriteAll(socket_, bytes); }

void TcpServer::Peer::Reply(int status, std::string_view body, std::string_view headers) const {
  Send(Concat("HTTP/1.1 ", status, " \r\n", headers, "Content-Length: ", body.size(), "\r\n\r\n",
              body));
}

void TcpServer::Peer::RelayTo(int loopback_port) const {
  const shim::Descriptor other = NewSocket();
  const sockaddr_in address = Loopback(loopback_port);
  if (::connect(other.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return;
  std::array<pollfd, 2> ends = {{{socket_, POLLIN}, {other.get(), POLLIN}}};
  while (::poll(ends.data(), ends.size(), -1) > 0) {
    if (ends[0].revents != 0 && !PassOn(socket_, other.get())) return;
    if (ends[1].revents != 0 && !PassOn(other.get(), socket_)) return;
  }
}

TcpServer::TcpServer(Handler handler) : handler_(std::move(handler)), listener_(NewSocket()) {
  std::signal(SIGPIPE, SIG_IGN);
  sockaddr_in address = Loopback(0);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (::bind(listener_.get(), generic, size) != 0 || ::listen(listener_.get(), SOMAXCONN) != 0 ||
      ::getsockname(listener_.get(), generic, &size) != 0) {
    throw shim::Failure("cannot listen: ", shim::LastSystemError());
  }
  port_ = ntohs(address.sin_port);
  acceptor_ = std::jthread([this] { Accept(); });
}

TcpServer::~TcpServer() {
  ::shutdown(listener_.get(), SHUT_RDWR);
  acceptor_.join();
  for (const shim::Descriptor& socket : sockets_) ::shutdown(socket.get(), SHUT_RDWR);
}

std::vector<std::string> TcpServer::requests() const {
  const std::scoped_lock lock(mutex_);
  return requests_;
}

void TcpServer::Accept() {
  while (true) {
    const int socket = ::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC);
    if (socket < 0) return;
    sockets_.emplace_back(socket);
    connections_.emplace_back([this, socket] {
      Peer peer(*this, socket);
      handler_(peer);
      ::shutdown(socket, SHUT_RDWR);
    });
  }
}

TcpServer::Handler TunnelTo(int loopback_port) {
  return [loopback_port](TcpServer::Peer& peer) {
    if (!peer.ReadRequest().starts_with("CONNECT ")) return;
    peer.Send("HTTP/1.1 200 OK\r\n\r\n");
    peer.RelayTo(loopback_port);
  };
}

}  // namespace muster::test
