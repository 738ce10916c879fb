#include "support/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "files/text_file.h"
#include "stream/files.h"
#include "support/failure.h"

namespace muster::test {

Process::Process(const std::vector<std::string>& command,
                 const std::vector<std::string>& environment) {
  std::vector<std::string> words = {"env"};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  std::array<int, 2> pipe{};
  if (::pipe2(pipe.data(), O_CLOEXEC) != 0) throw shim::Failure("pipe: ", shim::LastSystemError());
  const shim::Descriptor in(pipe[0]);
  input_ = shim::Descriptor(pipe[1]);
  const shim::Descriptor out(::open(scratch_.Write("out", "").c_str(), O_WRONLY | O_CLOEXEC));
  const shim::Descriptor err(::open(scratch_.Write("err", "").c_str(), O_WRONLY | O_CLOEXEC));
  std::signal(SIGPIPE, SIG_IGN);
  pid_ = ::fork();
  if (pid_ < 0) throw shim::Failure("fork: ", shim::LastSystemError());
  if (pid_ != 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::signal(SIGPIPE, SIG_DFL);
  ::dup2(in.get(), STDIN_FILENO);
  ::dup2(out.get(), STDOUT_FILENO);
  ::dup2(err.get(), STDERR_FILENO);
  ::execvp(arguments[0], arguments.data());
  ::_exit(127);
}

Process::~Process() {
  Signal(SIGTERM);
  if (Eventually([this] { return !Running(); }, 30 * kSecond)) return;
  Signal(SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

void Process::Write(std::string_view input) const { WriteAll(input_.get(), input); }

void Process::Signal(int signal) const {
  if (!exit_code_) ::kill(pid_, signal);
}

bool Process::Running() {
  int status = 0;
  if (!exit_code_ && ::waitpid(pid_, &status, WNOHANG) == pid_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !exit_code_;
}

int Process::Wait(Millis limit) {
  Eventually([this] { return !Running(); }, limit);
  if (!exit_code_) throw shim::Failure("the process did not end. It wrote: ", Err());
  return *exit_code_;
}

std::string Process::Out() const { return shim::ReadFile(scratch_.Path("out")); }
std::string Process::Err() const { return shim::ReadFile(scratch_.Path("err")); }

Ran Run(const std::vector<std::string>& command, std::string_view input,
        const std::vector<std::string>& environment) {
  Process process(command, environment);
  process.Write(input);
  process.CloseInput();
  return {process.Wait(), process.Out(), process.Err()};
}

bool Eventually(const std::function<bool()>& condition, Millis limit) {
  using std::chrono::milliseconds;
  const auto deadline = std::chrono::steady_clock::now() + milliseconds(limit);
  for (milliseconds pause(2); !condition(); pause = std::min(pause * 2, milliseconds(250))) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

}  // namespace muster::test
