#include "bbp/gpu/built_code.h"

#include <fmt/format.h>

#include <sstream>

namespace bbp {

std::string cudaVersionText(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

// Machine code runs on the later minor versions of its major. PTX runs on every later GPU, but only
// if the driver knows the toolkit's version of PTX, although it runs all machine code of its major.
std::string whyCannotRun(const BuiltCode& code, std::string_view gpu, int capability, int driver) {
  const std::string subject =
      fmt::format("the {} has compute capability {}.{}", gpu, capability / 10, capability % 10);
  if (capability < 75) return subject + ", and 7.5 or later is needed";
  bool hasPtx = false;
  std::istringstream words{std::string(code.architectures)};
  for (std::string word; words >> word;) {
    int architecture = 0;
    if (!(std::istringstream(word) >> architecture)) return "";  // such as "native"
    const bool onlyItself = word.substr(0, word.find('-')).ends_with('a');
    if (architecture > capability || (onlyItself && architecture != capability)) continue;
    if (!word.ends_with("-virtual") && architecture / 10 == capability / 10) return "";
    hasPtx = hasPtx || !word.ends_with("-real");
  }
  const std::string remedy = fmt::format("build with -DCMAKE_CUDA_ARCHITECTURES={}", capability);
  if (!hasPtx) return fmt::format("{}, for which this build has no code: {}", subject, remedy);
  const int needed = code.toolkit == 12060 ? 12050 : code.toolkit;  // they share PTX 8.5
  if (driver >= needed) return "";
  return fmt::format(
      "{}, for which this build has only PTX of CUDA {}, and the driver compiles that of {} at "
      "most: update the driver, or {}",
      subject, cudaVersionText(code.toolkit), cudaVersionText(driver), remedy);
}

}  // namespace bbp
