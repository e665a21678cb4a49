#include "mpi/message.h"

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <type_traits>

#include "bbp/arith/mersenne.h"

using nlohmann::json;

// The library finds these functions by their names, in the namespace of each type.
// NOLINTBEGIN(readability-identifier-naming)
namespace bbp {

static void to_json(json& out, const Interval& sum) { out = json::array({sum.hex(), sum.error()}); }

static void from_json(const json& in, Interval& sum) {
  const auto read = Interval::fromHex(in.at(0).get<std::string>(), in.at(1).get<std::uint64_t>());
  if (!read) throw std::runtime_error("a message holds a malformed sum");
  sum = *read;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Residue, value, modulus)

// Every key is present, so that a damaged one is not taken for a field that the share lacks. The
// drawn hash has no twin, so it goes twice.
static void to_json(json& out, const Share& share) {
  const auto orNull = [](const auto& field) { return field ? json(*field) : json(); };
  out = {{"sum", share.sum},
         {"count", share.count},
         {"twin", orNull(share.twin)},
         {"hash", orNull(share.hash)},
         {"twinHash", orNull(share.twinHash)},
         {"drawn", orNull(share.drawn)},
         {"drawnAgain", orNull(share.drawn)}};
}

static void from_json(const json& in, Share& share) {
  // A hash out of bounds is wrong, and is repaired like any other. It must be storable until then.
  const auto hashAt = [&](const char* key) -> std::optional<std::uint64_t> {
    if (in.at(key).is_null()) return std::nullopt;
    return hashResidue(in.at(key).get<std::uint64_t>());
  };
  share = {in.at("sum").get<Interval>(), in.at("count").get<std::uint64_t>()};
  if (!in.at("twin").is_null()) share.twin = in.at("twin").get<Interval>();
  share.hash = hashAt("hash");
  share.twinHash = hashAt("twinHash");
  if (in.at("drawn") != in.at("drawnAgain"))
    throw std::runtime_error("a message holds a damaged hash");
  if (!in.at("drawn").is_null()) share.drawn = in.at("drawn").get<Residue>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SumSpec, position, method, formula, arithmetic, width, hash,
                                   drawnPrime)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, spec, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, action, worker, task)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, worker, task, share, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerFailure, worker, cause, sticky)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, kind, name, uuid, threads, automatic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuInfo, index, name, uuid, whyUnusable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuScan, gpus, whyNone, needsAttention)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankInfo, host, gpuVisibility, cores, coresIfUnbound, coreQuota,
                                   gpuGrant)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankDevices, gpus, cpuThreads)

namespace mpi {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceAssignment, assigned, firstDevice)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ready, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankFailure, cause)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepOrder, device, step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepProgress, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepResult, device, step, status, cause, value, opened)

}  // namespace mpi
}  // namespace bbp
// NOLINTEND(readability-identifier-naming)

namespace bbp::mpi {
namespace {

template <class Body>
json written(const Body& body) {
  if constexpr (std::is_empty_v<Body>) {
    return nullptr;
  } else {
    return body;
  }
}

template <class Body>
Body read(const json& body) {
  if constexpr (std::is_empty_v<Body>) {
    return {};
  } else {
    return body.get<Body>();
  }
}

template <std::size_t kIndex = 0>
Message readAlternative(std::size_t index, const json& body) {
  if constexpr (kIndex == std::variant_size_v<Message>) {
    throw std::runtime_error("a message is of an unknown kind");
  } else {
    if (index == kIndex) return read<std::variant_alternative_t<kIndex, Message>>(body);
    return readAlternative<kIndex + 1>(index, body);
  }
}

}  // namespace

std::vector<std::uint8_t> encode(const Message& message) {
  const json body = std::visit([](const auto& each) { return written(each); }, message);
  return json::to_cbor(json::array({message.index(), body}));
}

Message decode(const std::vector<std::uint8_t>& bytes) {
  const json message = json::from_cbor(bytes);
  return readAlternative(message.at(0).get<std::size_t>(), message.at(1));
}

}  // namespace bbp::mpi
