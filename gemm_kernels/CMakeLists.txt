# The matrix workloads. They need CUDA, but neither cuBLAS nor cuSPARSELt to build or start.
if(NOT BBPPI_HAVE_CUDA)
  return()
endif()

add_library(bbp_gemm STATIC
  problem.cpp
  repeater.cpp
  timing.cpp
  variants.cpp
  common/compare.cu
  common/shape.cpp
  formats/check.cpp
  transpose/transpose.cu
  sgemm/tiled.cu
  sgemm/warp_tiled.cu
  hgemm/wmma.cu
  spmm/format.cpp
  vendor/cublas.cpp
  vendor/cusparselt.cpp
  vendor/device_copy.cpp)
target_link_libraries(bbp_gemm PUBLIC CUDA::cudart_static
                               PRIVATE bbppi_options fmt::fmt ${CMAKE_DL_LIBS})

add_library(bbp_gemm_ampere OBJECT hgemm/mma.cu spmm/mma_sp.cu spmm/mma_sp_swizzled.cu)
bbppi_architectures_from_ampere("${CMAKE_CUDA_ARCHITECTURES}" from_ampere)
set_target_properties(bbp_gemm_ampere PROPERTIES CUDA_ARCHITECTURES "${from_ampere}")
target_compile_options(bbp_gemm_ampere PRIVATE -Xptxas=--warn-on-spills)
target_link_libraries(bbp_gemm_ampere PRIVATE bbppi_options)
target_sources(bbp_gemm PRIVATE $<TARGET_OBJECTS:bbp_gemm_ampere>)

# FP8 needs code for 8.9 or for sm_90a, where the other kernels make do with less.
add_library(bbp_gemm_formats OBJECT formats/products.cu)
target_link_libraries(bbp_gemm_formats PRIVATE bbppi_options)
target_sources(bbp_gemm PRIVATE $<TARGET_OBJECTS:bbp_gemm_formats>)
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.2 AND CMAKE_CUDA_ARCHITECTURES MATCHES "^[0-9]")
  set(others ${CMAKE_CUDA_ARCHITECTURES})
  list(FILTER others EXCLUDE REGEX "^(89|90a?)-real$")
  list(TRANSFORM others REPLACE "^(89|90)a?$" "\\1-virtual")
  list(APPEND others 89-real)
  set_target_properties(bbp_gemm_formats PROPERTIES CUDA_ARCHITECTURES "${others}")
  target_compile_options(bbp_gemm_formats PRIVATE -gencode=arch=compute_90a,code=sm_90a)
endif()

# CUDA 12.0 crashes on the Hopper kernels, and 12.2 is the first that is known to build them.
if(CUDAToolkit_VERSION VERSION_LESS 12.2 OR
   (BBPPI_ONLY_LOCAL_GPUS AND NOT 90 IN_LIST CMAKE_CUDA_ARCHITECTURES))
  target_sources(bbp_gemm PRIVATE hopper/left_out.cpp)
  return()
endif()

# These use instructions that exist in sm_90a alone, which CMake 3.22 cannot name. The note on the
# ABI concerns calls to code from GCC 4.5.
add_library(bbp_gemm_hopper OBJECT hgemm/wgmma.cu spmm/wgmma_sp.cu)
set_target_properties(bbp_gemm_hopper PROPERTIES CUDA_ARCHITECTURES OFF)
target_compile_options(bbp_gemm_hopper PRIVATE -gencode=arch=compute_90a,code=sm_90a
                                               -Xptxas=--warn-on-spills -Xcompiler=-Wno-psabi)
target_link_libraries(bbp_gemm_hopper PRIVATE bbppi_options)
target_sources(bbp_gemm PRIVATE hopper/tensor_map.cpp $<TARGET_OBJECTS:bbp_gemm_hopper>)
