#include "tests/core/reference.h"

#include <fstream>
#include <sstream>

#include "bbp/exact/big.h"
#include "bbp/series/formula.h"

namespace bbp::test {
namespace {

Big arctanOfInverse(unsigned x, int bits) {
  Big total = 0;
  Big power = twoToThe(bits) / x;
  for (unsigned m = 1; power != 0; m += 2, power /= x * x) {
    total += m % 4 == 1 ? power / m : -(power / m);
  }
  return total;
}

std::string fractionInHex(const Big& x, int bits) {
  return (lowBits(x, bits) + twoToThe(bits)).str(0, std::ios::hex | std::ios::uppercase).substr(1);
}

}  // namespace

std::string digitsOfPi(int count) {
  const int bits = 4 * count + 96;
  const Big pi = 16 * arctanOfInverse(5, bits) - 4 * arctanOfInverse(239, bits);
  return fractionInHex(pi, bits).substr(0, static_cast<std::size_t>(count));
}

Interval termsByDefinition(const Job& job, Range range) {
  Big total = 0;
  u64 terms = 0;
  for (const Series& series : seriesOf(job.formula)) {
    for (u64 m = range.low | 1; m < range.high; m += 2, ++terms) {
      const Big exponent = job.shift() + (series.b - Big{series.a} * m) / 2;
      Big term = 0;
      if (exponent >= 0) {
        term = (powm(Big{2}, exponent, Big{m}) << job.width) / m;
      } else if (exponent >= -job.width) {
        term = twoToThe(job.width + static_cast<int>(exponent)) / m;
      }
      total += (m % series.period > series.period / 2) != series.negative ? -term : term;
    }
  }
  return Interval::fromHex(fractionInHex(total, job.width), terms).value();
}

std::vector<std::vector<std::string>> readTable(const std::string& name) {
  std::ifstream file("tests/data/" + name);
  std::string line;
  if (!std::getline(file, line)) throw std::runtime_error("run this from the project's root");
  std::vector<std::vector<std::string>> rows;
  while (std::getline(file, line)) {
    std::istringstream fields(line);
    rows.emplace_back();
    for (std::string field; std::getline(fields, field, '\t');) rows.back().push_back(field);
  }
  return rows;
}

}  // namespace bbp::test
