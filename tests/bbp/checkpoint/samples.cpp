#include "tests/bbp/checkpoint/samples.h"

namespace bbp {

Record recordOf(const SumSpec& spec, Range range) {
  std::vector<__int128_t> limbs;
  for (int i = 0; i < spec.width / kLimbBits; ++i) {
    const __int128_t factor = 0x9E3779B97F4A7C15 >> (i % 8);
    limbs.push_back(factor * range.size());
  }
  return {range, {Interval::fromLimbSums(limbs, range.size()), range.size()}};
}

RunState stateWith(const std::vector<Range>& ranges) {
  RunState state;
  state.position = 1'000'000;
  const SumSpec spec{.position = state.position};
  state.first = StoredSum{spec, wholeRange(spec), {}};
  for (const Range range : ranges) state.first->records.push_back(recordOf(spec, range));
  state.devices.push_back({{0, "n1", {DeviceKind::kCpu, "Some CPU", ""}}});
  return state;
}

RunState richState() {
  RunState state = stateWith({});
  state.part = Part{2, 3};
  state.auditingAll = true;
  state.seconds = 0.1 + 0.2;
  state.devices.push_back({{7, "n2", {DeviceKind::kGpu, "\"H200\" 100%+\r\n\xFF", "GPU-5f1c"}}, 1});
  state.second = StoredSum{
      {state.position - 5, Method::kPrime, Formula::kBellard, Arithmetic::kAuto, 240}, {}, {}};
  for (StoredSum* sum : {&*state.first, &*state.second}) {
    sum->range = partRange(sum->spec, *state.part);
    const std::uint64_t low = sum->range.low;
    sum->records = {recordOf(sum->spec, {low, low + 10}),
                    recordOf(sum->spec, {low + 20, low + 25})};
    sum->records.front().audited = true;
    sum->records.back().device = kSeveralDevices;
  }
  return state;
}

}  // namespace bbp
