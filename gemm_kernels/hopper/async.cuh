// Hopper's barriers, bulk copies and clusters. Shared memory goes by its 32-bit address.
#pragma once

#include <cuda.h>

#include "gemm_kernels/common/tile_copy.cuh"

namespace bbp::gemm {

// The same place in another block of the cluster.
__device__ inline u32 inBlock(u32 address, u32 rank) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
  return address;
}

__device__ inline void arriveInCluster() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
__device__ inline void awaitCluster() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

__device__ inline void syncCluster() {
  arriveInCluster();
  awaitCluster();
}

// The stream's next kernel may start up beside this one, as far as its own awaitEarlierKernel().
__device__ inline void admitNextKernel() { asm volatile("griddepcontrol.launch_dependents;"); }
__device__ inline void awaitEarlierKernel() { asm volatile("griddepcontrol.wait;" ::: "memory"); }

// Orders ordinary accesses to shared memory before those of TMA and wgmma.
__device__ inline void fenceAsyncProxy() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

struct Barrier {
  u32 address;

  __device__ void initialise(u32 arrivals) const {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address), "r"(arrivals)
                 : "memory");
  }

  __device__ void arrive() const {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address) : "memory");
  }

  __device__ void arriveInBlock(u32 rank) const {
    asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(inBlock(address, rank))
                 : "memory");
  }

  __device__ void arriveExpecting(u32 bytes) const {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address), "r"(bytes)
                 : "memory");
  }

  // Arrives when this thread's copyChunk calls are through.
  __device__ void arriveAfterChunks() const {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(address) : "memory");
  }

  __device__ void wait(u32 parity) const {
    asm volatile(
        "{ .reg .pred over;\n"
        "again:  mbarrier.try_wait.parity.shared::cta.b64 over, [%0], %1;  @!over bra again; }" ::
            "r"(address),
        "r"(parity)
        : "memory");
  }
};

__device__ inline void copyChunk(u32 to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
}

__device__ inline void copyBytes(u32 to, const void* from, u32 bytes, Barrier done) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(to),
      "l"(from), "r"(bytes), "r"(done.address)
      : "memory");
}

#define BBP_LOAD_BOX "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"

__device__ inline void loadBox(u32 to, const CUtensorMap& map, u32 row, u32 column, Barrier done) {
  asm volatile(BBP_LOAD_BOX " [%0], [%1, {%2, %3}], [%4];" ::"r"(to), "l"(&map), "r"(column),
               "r"(row), "r"(done.address)
               : "memory");
}

// Into both blocks of a pair, with one read of L2.
__device__ inline void loadBoxForPair(u32 to, const CUtensorMap& map, u32 row, u32 column,
                                      Barrier done) {
  asm volatile(BBP_LOAD_BOX ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(to),
               "l"(&map), "r"(column), "r"(row), "r"(done.address), "h"(u16{0b11})
               : "memory");
}

__device__ inline void storeBox(const CUtensorMap& map, u32 row, u32 column, u32 from) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];\n"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(column), "r"(row), "r"(from)
      : "memory");
}

// Until all but the last kPending of this thread's boxes have been read from shared memory.
template <int kPending>
__device__ void awaitStoredBoxes() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

__device__ inline void prefetchMap(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

}  // namespace bbp::gemm
