#include "net/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>

#include "files/descriptor.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

constexpr std::size_t kMostOutput = std::size_t{1} << 20;

// Gathers what a child writes to one of its streams.
class Capture {
 public:
  explicit Capture(std::string& text) : text_(text) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Failure("no pipe: ", LastSystemError());
    reader_ = Descriptor(ends[0]);
    writer_ = Descriptor(ends[1]);
    ::fcntl(reader_.get(), F_SETFL, O_NONBLOCK);
  }

  [[nodiscard]] int writer() const { return writer_.get(); }
  [[nodiscard]] pollfd Readable() const { return {.fd = reader_.get(), .events = POLLIN}; }

  // Takes what is there now. Returns false if that makes too much.
  bool Read() {
    std::array<char, 4096> bytes{};
    while (text_.size() <= kMostOutput) {
      const ssize_t size = ::read(reader_.get(), bytes.data(), bytes.size());
      if (size <= 0) return true;
      text_.append(bytes.data(), static_cast<std::size_t>(size));
    }
    return false;
  }

 private:
  std::string& text_;
  Descriptor reader_, writer_;
};

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> OurEnvironmentWith(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> variables;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string variable = *each;
    if (!changes.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : changes) variables.push_back(Concat(name, "=", value));
  return variables;
}

// Returns the child, or a negated error number.
pid_t Spawn(const Subprocess& what, const Capture& output, const Capture& errors, bool own_group) {
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, output.writer(), STDOUT_FILENO);
  if (!what.shares_errors)
    ::posix_spawn_file_actions_adddup2(&files, errors.writer(), STDERR_FILENO);
  if (!what.shares_input)
    ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t ignored_by_us;
  ::sigemptyset(&ignored_by_us);
  ::sigaddset(&ignored_by_us, SIGPIPE);
  ::sigaddset(&ignored_by_us, SIGXFSZ);
  ::posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
  ::posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGDEF | (own_group ? POSIX_SPAWN_SETPGROUP : 0));

  std::vector<std::string> command = what.command;
  std::vector<std::string> variables = OurEnvironmentWith(what.environment);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, command.front().c_str(), &files, &attributes,
                                   Pointers(command).data(), Pointers(variables).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return error == 0 ? child : -error;
}

std::string ProblemIn(int status) {
  if (WIFSIGNALED(status)) return Concat("was killed by signal ", WTERMSIG(status));
  return WEXITSTATUS(status) == 0 ? "" : Concat("exited with code ", WEXITSTATUS(status));
}

}  // namespace

Subprocess::Outcome Subprocess::Run(const std::stop_token& stop) const {
  constexpr int kCheckMillis = 20;
  Outcome outcome;
  Capture output(outcome.output);
  Capture errors(outcome.errors);
  // A group of its own lets us kill its children too, but would keep it from prompting on /dev/tty.
  const bool own_group = Descriptor(::open("/dev/tty", O_RDONLY | O_CLOEXEC)).get() < 0;
  const pid_t child = Spawn(*this, output, errors, own_group);
  if (child < 0) {
    return {.problem = "cannot be started: " + std::generic_category().message(-child),
            .missing = child == -ENOENT};
  }

  // The end of its output is not awaited: a browser that it has opened may keep the pipes.
  const auto start = std::chrono::steady_clock::now();
  for (bool ended = false; !ended;) {
    std::array waits = {output.Readable(), errors.Readable()};
    ::poll(waits.data(), waits.size(), kCheckMillis);
    int status = 0;
    ended = ::waitpid(child, &status, WNOHANG) != 0;
    const Millis elapsed =
        (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
    if (!output.Read() || !errors.Read()) outcome.problem = "printed more than 1 MiB";
    else if (ended) outcome.problem = ProblemIn(status);
    else if (stop.stop_requested()) outcome.problem = "was stopped";
    else if (elapsed >= timeout) outcome.problem = "did not end within " + FormatDuration(timeout);
    if (ended || outcome.problem.empty()) continue;
    ::kill(own_group ? -child : child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    ended = true;
  }
  return outcome;
}

}  // namespace muster::shim
