// Whether a build has code that a GPU can run. It needs no context, and no CUDA.
#pragma once

#include <string>
#include <string_view>

namespace bbp {

// Versions are as CUDA counts them, like 12040.
struct BuiltCode {
  std::string_view architectures;  // as in CMAKE_CUDA_ARCHITECTURES, with spaces: "75-real 90"
  int toolkit = 0;
};

// "12.4"
std::string cudaVersionText(int version);

// A clause with the cause and the remedy, or nothing. `capability` is like 86.
std::string whyCannotRun(const BuiltCode& code, std::string_view gpu, int capability, int driver);

}  // namespace bbp
