// Any bytes are either refused, or give a state that can be reported on and written back.
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "bbp/checkpoint/format.h"
#include "bbp/checkpoint/framing.h"
#include "bbp/merge/status.h"
#include "bbp/util/file.h"

namespace {

void check(const std::string& text) {
  bbp::RunState state;
  try {
    state = bbp::parseState(text);
  } catch (const bbp::BadFile&) {
    return;
  }
  if (bbp::parseState(bbp::formatState(state)) != state) std::abort();
  const std::string path =
      std::filesystem::temp_directory_path() / ("bbppi-fuzz-" + std::to_string(getpid()));
  bbp::replaceFile(path, text);
  const bbp::StoredRun run = bbp::loadStoredRun({&path, 1}, bbp::Extent::kOfFile);
  const double done = bbp::statusOf(run).done.fraction;
  std::filesystem::remove(path);
  if (run.certificate().complete && !state.finished()) std::abort();
  if (!(done >= 0 && done <= 1)) std::abort();
}

// Without this, hardly a mutation would get past the checksum.
std::string withRepairedFraming(std::string_view text) {
  text.remove_prefix(text.find('\n') + 1);
  if (text.ends_with('\n')) text.remove_suffix(1);
  return bbp::addFraming(text.substr(0, text.rfind('\n') + 1));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  check(text);
  check(withRepairedFraming(text));
  return 0;
}
