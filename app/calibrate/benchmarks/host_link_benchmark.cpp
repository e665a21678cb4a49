#include "app/calibrate/benchmarks/host_link_benchmark.h"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cctype>
#include <fstream>
#include <future>
#include <limits>
#include <random>

#include "app/calibrate/benchmarks/benchmarks.h"
#include "app/calibrate/data/workloads.h"

namespace bbp::calibration {
namespace {

// For the calling thread, where the system knows the GPU's NUMA node and allows the choice.
void preferMemoryNear(std::string pciAddress) {
  for (char& c : pciAddress) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  constexpr int kNodes = std::numeric_limits<unsigned long>::digits;
  int node = -1;
  std::ifstream file("/sys/bus/pci/devices/" + pciAddress + "/numa_node");
  if (!(file >> node) || node < 0 || node >= kNodes) return;
  const unsigned long mask = 1UL << node;
  syscall(SYS_set_mempolicy, MPOL_PREFERRED, &mask, kNodes + 1UL);
}

// Memory on the other socket would make a sound link look slow. The policy ends with its thread.
u64* allocatePinnedNear(const std::string& pciAddress) {
  int device = 0;
  BBP_CUDA(cudaGetDevice(&device));
  const auto allocate = [&] {
    preferMemoryNear(pciAddress);
    BBP_CUDA(cudaSetDevice(device));
    void* memory = nullptr;
    BBP_CUDA(cudaMallocHost(&memory, HostLinkBenchmark::kBytes));
    return static_cast<u64*>(memory);
  };
  return std::async(std::launch::async, allocate).get();
}

}  // namespace

HostLinkBenchmark::HostLinkBenchmark(const std::string& pciAddress, bool toDevice)
    : toDevice_(toDevice),
      host_(allocatePinnedNear(pciAddress)),
      block_(kBytes, {std::mt19937_64(std::random_device{}())()}, stream_) {
  u64 address = block_.address();
  for (u64& word : hostWords()) {
    word = uploaded_.at(address);
    address += sizeof(u64);
  }
  stream_.synchronize();
}

Timing HostLinkBenchmark::run(int repeats) {
  Timing timing;
  for (int i = 0; i < repeats; ++i, ++timing.checks) {
    timing.work += kBytes;
    if (toDevice_) {
      timing.seconds += secondsToCopy(block_.data(), host_.get());
      block_.replace(uploaded_, block_.pattern(), log_, stream_);
      continue;
    }
    timing.seconds += secondsToCopy(host_.get(), block_.data());
    const Faults faults = faultsIn(hostWords(), block_.address(), block_.pattern());
    if (faults.words > 0) timing.mismatch = describe(faults);
    block_.advance(log_, stream_);
  }
  if (auto mismatch = describe(log_.read(stream_))) timing.mismatch = std::move(mismatch);
  return timing;
}

double HostLinkBenchmark::secondsToCopy(void* to, const void* from) const {
  const cudaMemcpyKind kind = toDevice_ ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  return stream_.secondsOf(
      [&] { BBP_CUDA(cudaMemcpyAsync(to, from, kBytes, kind, stream_.get())); });
}

std::unique_ptr<Benchmark> prepareHostLink(const std::string& pciAddress, Row& row) {
  row.size = HostLinkBenchmark::kBytes;
  if (cuda::attribute(cudaDevAttrIntegrated) != 0) {
    row.reason = "its memory is the host's";
    return nullptr;
  }
  if (row.variant.empty()) row.variant = kToDevice;
  return std::make_unique<HostLinkBenchmark>(pciAddress, row.variant == kToDevice);
}

}  // namespace bbp::calibration
