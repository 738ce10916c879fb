// `fuzzer TARGET [libFuzzer's flags] [a corpus folder, or files to run once]`
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <span>

#include "base/text.h"
#include "fuzz/mutator.h"
#include "fuzz/target.h"
#include "support/paths.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t longest);

namespace muster::fuzz {
namespace {

Target target;
std::optional<Mutator> mutator;

Target FindTarget(std::string_view name) {
  const auto found = std::ranges::find(AllTargets(), name, &Target::name);
  if (found != AllTargets().end()) return *found;
  std::cerr << "usage: fuzzer TARGET [libFuzzer's flags] [FOLDER | FILE...]\ntargets:";
  for (const Target& each : AllTargets()) std::cerr << " " << each.name;
  std::cerr << "\n";
  std::exit(2);
}

// By name, since a folder would be read in no fixed order.
std::string SeedFlag(const Texts& seeds, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::string paths;
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    const std::string path = folder / std::to_string(i);
    std::ofstream(path, std::ios::binary) << seeds[i];
    paths += Concat(i == 0 ? "" : ",", path);
  }
  return "-seed_inputs=" + paths;
}

// The user's arguments come last, and so win.
Texts Prepare(std::span<char*> given) {
  target = FindTarget(given.size() > 1 ? given[1] : "");
  const Texts seeds = target.seeds();
  if (target.is_json) mutator.emplace(seeds);
  target.check({});  // So that libFuzzer learns nothing from what happens only once.
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path() / target.name;
  Texts arguments = {given[0],
                     SeedFlag(seeds, folder / "seeds"),
                     Concat("-artifact_prefix=", folder.string(), "/"),
                     Concat("-dict=", test::SourcePath("tests/fuzz/tokens.dict").string()),
                     Concat("-max_len=", target.longest_input),
                     "-keep_seed=1",
                     "-timeout=120",
                     "-close_fd_mask=1"};
  arguments.insert(arguments.end(), given.begin() + 2, given.end());
  return arguments;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  static Texts arguments = Prepare({*argv, static_cast<std::size_t>(*argc)});
  static std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  *argc = static_cast<int>(arguments.size());
  *argv = pointers.data();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    target.check({reinterpret_cast<const char*>(data), size});
  } catch (const std::exception& broken) {
    std::cerr << "\nFAILED " << broken.what() << "\n\n";
    std::abort();
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t longest, unsigned seed) {
  if (!mutator || seed % 4 == 0) return LLVMFuzzerMutate(data, size, longest);
  auto* text = reinterpret_cast<char*>(data);
  return mutator->Mutate({text, size}, seed).copy(text, longest);
}

}  // namespace muster::fuzz
