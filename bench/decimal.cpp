// The parts of decimal_files.py that need C++. Each prints one JSON object of seconds.
//
//   bbppi_decimal pi COUNT FILE                  computes a right file with MPFR
//   bbppi_decimal fraction COUNT THREADS [GPU]   times the decimal side of a check, without runs
//
// A repeating fraction stands in for pi, since its digits are known at any length.
#include <fmt/format.h>
#include <fmt/os.h>
#include <mpfr.h>

#include <chrono>
#include <cstdint>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bbp/decimal/check.h"
#include "bbp/util/number.h"
#include "tests/bbp/decimal/fraction.h"

namespace {

using bbp::decimal::End;
using bbp::decimal::Finding;

class Stopwatch {
 public:
  double lap() {
    const auto before = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

void writePi(std::uint64_t count, const std::string& file) {
  Stopwatch watch;
  mpfr_set_emax(mpfr_get_emax_max());
  mpfr_set_emin(mpfr_get_emin_min());
  mpfr_t pi;
  mpfr_init2(pi, static_cast<mpfr_prec_t>(static_cast<double>(count) * 3.3219280949) + 128);
  mpfr_const_pi(pi, MPFR_RNDZ);
  mpfr_exp_t exponent = 0;
  char* const digits = mpfr_get_str(nullptr, &exponent, 10, count + 1, pi, MPFR_RNDZ);
  fmt::print("{{\"mpfr\": {:.3f}}}\n", watch.lap());
  fmt::output_file(file).print("3.{}\n", digits + 1);
  mpfr_free_str(digits);
  mpfr_clear(pi);
}

void timeFraction(std::uint64_t count, const bbp::decimal::Resources& resources) {
  const auto setup = bbp::test::Fraction::repeating(bbp::test::longPeriod()).setup(resources);
  bbp::decimal::requireRoom(count, resources);
  Stopwatch watch;
  {
    const auto loading = bbp::decimal::prepare(count, resources);
    const auto digits = bbp::test::repeatedDigits(count);
    fmt::print("{{\"append\": {:.3f}", watch.lap());
    if (bbp::decimal::Check(digits, setup).check(count, End::kOfFile).rightUpTo != count) {
      throw std::runtime_error("right digits did not pass");
    }
    fmt::print(", \"check\": {:.3f}", watch.lap());
  }
  const std::uint64_t wrong = count / 2 + count / 81;
  const auto digits = bbp::test::repeatedDigits(count, wrong);
  watch.lap();
  bbp::decimal::Check check(digits, setup);
  const Finding finding = check.locate(check.check(count, End::kOfFile));
  if (!finding.firstWrong || finding.firstWrong->position != wrong) {
    throw std::runtime_error("the wrong digit was not found");
  }
  fmt::print(", \"check and search\": {:.3f}}}\n", watch.lap());
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 3 && words[0] == "pi") {
    writePi(bbp::parseNumber(words[1], {1}), words[2]);
  } else if ((words.size() == 3 || words.size() == 4) && words[0] == "fraction") {
    bbp::decimal::Resources resources;
    resources.threads = static_cast<unsigned>(bbp::parseNumber(words[2], {1, 4096}));
    if (words.size() == 4) resources.gpu = static_cast<int>(bbp::parseNumber(words[3], {0, 4096}));
    timeFraction(bbp::parseNumber(words[1], {2}), resources);
  } else {
    throw std::runtime_error("give 'pi COUNT FILE' or 'fraction COUNT THREADS [GPU]'");
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "bbppi_decimal: {}\n", error.what());
  return 1;
}
